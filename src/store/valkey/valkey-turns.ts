import { LIMITS } from "../../protocol/limits.ts";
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
import type { Argument } from "./link.ts";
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
  readonly #limits: Argument[];

  constructor(scripts: TenantScripts, { historyMs, maxBytes, limits }: StoreOptions) {
    const { sessionsPerAgent, historyPerAgent } = { ...LIMITS, ...limits };
    this.keepsHistory = Boolean(historyMs);
    this.#scripts = scripts;
    this.#maxBytes = maxBytes * TURN_SHARE;
    this.#limits = [sessionsPerAgent, historyPerAgent, this.#maxBytes];
  }

  async session(agentId: string, sessionKey: string) {
    return sessionIn((await this.#scripts.run<[SessionRow]>("get-sessions", [agentId, sessionKey])).result[0]);
  }

  async sessions(agentId: string) {
    const { result } = await this.#scripts.run<SessionRow[]>("get-sessions", [agentId]);
    return result.flatMap((row) => sessionIn(row)?.session ?? []).reverse();
  }

  async save(agentId: string, sessionKey: string, { revision, session, given, confirmedTurnId = "" }: SessionChange) {
    const json = JSON.stringify(session);
    const cost = recordCost(Buffer.byteLength(json), [agentId]);
    if (cost > this.#maxBytes) return "full";
    const args = [agentId, sessionKey, revision, json, cost, ...this.#limits, confirmedTurnId];
    if (given && this.keepsHistory) {
      const { turn, channelIds, asOf } = given;
      const text = JSON.stringify(turn);
      args.push(turn.turnId, text, recordCost(Buffer.byteLength(text), [agentId, ...channelIds]), asOf, ...channelIds);
    }
    return (await this.#scripts.run<number>("save-session", args)).result === 1 ? "saved" : "conflict";
  }

  async forget(agentId: string, sessionKey: string) {
    await this.#scripts.run("forget-session", [agentId, sessionKey]);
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
}
