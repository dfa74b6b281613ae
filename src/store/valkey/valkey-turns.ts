import { LIMITS, type Limits } from "../../protocol/limits.ts";
import type { StoreOptions } from "../../window/store.ts";
import {
  HISTORY_PAGE_BYTES,
  type HistoryFilter,
  recordCost,
  type SessionChange,
  type StoredSession,
  TURN_SHARE,
  type TurnStore,
} from "../../window/turn-store.ts";
import type { TenantScripts } from "./tenant-scripts.ts";

export type SessionRow = [revision: number, json?: Buffer];
type HistoryRows = [[json: Buffer, at: number, confirmed: number][], next: number];

const NO_BOUND = Number.MAX_SAFE_INTEGER;

export function sessionIn([revision, json]: SessionRow): StoredSession | undefined {
  return json && { revision, session: JSON.parse(json.toString()) };
}

export class ValkeyTurns implements TurnStore {
  readonly keepsHistory: boolean;
  readonly #scripts: TenantScripts;
  readonly #maxBytes: number;
  readonly #limits: Limits;

  constructor(scripts: TenantScripts, { historyMs, maxBytes, limits }: StoreOptions) {
    this.keepsHistory = Boolean(historyMs);
    this.#scripts = scripts;
    this.#maxBytes = maxBytes * TURN_SHARE;
    this.#limits = { ...LIMITS, ...limits };
  }

  async session(agentId: string, sessionKey: string) {
    const [row] = await this.#scripts.runPlain<[SessionRow]>("get-sessions", [agentId, sessionKey]);
    return sessionIn(row);
  }

  async sessions(agentId: string) {
    const rows = await this.#scripts.runPlain<SessionRow[]>("get-sessions", [agentId]);
    return rows.flatMap((row) => sessionIn(row)?.session ?? []).reverse();
  }

  async save(agentId: string, sessionKey: string, { revision, session, given, confirmedTurnId = "" }: SessionChange) {
    const json = JSON.stringify(session);
    const cost = recordCost(Buffer.byteLength(json), [agentId]);
    if (cost > this.#maxBytes) return "full";
    const args = [agentId, sessionKey, revision, json, cost, this.#limits.sessionsPerAgent, this.#maxBytes];
    const isSaved =
      given && this.keepsHistory
        ? (await this.#scripts.run<number>("save-turn", [...args, ...this.#entryOf(agentId, given)])).result
        : await this.#scripts.runPlain<number>("save-session", [...args, confirmedTurnId]);
    return isSaved ? "saved" : "conflict";
  }

  async forget(agentId: string, sessionKey: string) {
    await this.#scripts.runPlain("forget-session", [agentId, sessionKey]);
  }

  async history(
    agentId: string,
    { sessionKey = "", beforeTime = NO_BOUND, beforePlace = NO_BOUND, limit }: HistoryFilter,
  ) {
    const args = [agentId, sessionKey, beforeTime, beforePlace, limit, HISTORY_PAGE_BYTES];
    const [rows, next] = (await this.#scripts.run<HistoryRows>("list-history", args)).result;
    const turns = rows.map(([json, at, confirmed]) => ({
      ...JSON.parse(json.toString()),
      at: new Date(at).toISOString(),
      confirmed: confirmed === 1,
    }));
    return { turns, next: next || null };
  }

  #entryOf(agentId: string, { turn, channelIds, asOf }: NonNullable<SessionChange["given"]>) {
    const json = JSON.stringify(turn);
    const cost = recordCost(Buffer.byteLength(json), [agentId, ...channelIds]);
    return [this.#limits.historyPerAgent, turn.turnId, json, cost, asOf, ...channelIds];
  }
}
