import type { QhorusEvent, Turn, TurnRequest } from "../../src/protocol/types.ts";
import { decodeMessage } from "../../src/window/message.ts";
import { normalise } from "../../src/window/normalise.ts";
import type { WindowOptions } from "../../src/window/options.ts";
import type { ReadQuery } from "../../src/window/reads.ts";
import { type HistoryFilter, sessionNamesOf } from "../../src/window/sessions.ts";
import type { TenantWindow } from "../../src/window/tenant-window.ts";
import type { Windows } from "../../src/window/windows.ts";

/** Opens an engine on an empty store, or with `isRestart` on the one that was opened last. */
export type OpenStore = (options: WindowOptions, isRestart?: boolean) => Promise<Windows>;

/** Opens an empty store for the current test, with a clock that the test moves. */
export type Start = (
  options?: Partial<WindowOptions>,
) => Promise<ReturnType<typeof handle> & { time: { now: number } }>;

export const NOON = Date.UTC(2026, 11, 25, 12);
export const BOUNDS = { channelCapacity: 100, maxBytes: 2 ** 28, ttlMs: 60_000, historyMs: 60_000, wakesPerHour: 20 };

export const prepared = (event: QhorusEvent, now = NOON) => normalise(event, () => {}, now);

/** A window with the conversions that the routes would make. */
export function handle(window: TenantWindow, clock = () => NOON) {
  return {
    window,
    async send(...events: QhorusEvent[]) {
      const { outcomes: _, ...counts } = await window.append(events.map((event) => prepared(event, clock())));
      return counts;
    },
    associate: (agentId: string, channelIds: string[], tags: string[] = []) =>
      window.associate(agentId, channelIds, tags),
    offer: (agentId: string, request: Partial<TurnRequest> = {}) =>
      window.turns.give(agentId, { session: "main", ...request }),
    confirm: (agentId: string, { turnId }: Pick<Turn, "turnId">) => window.turns.confirm(agentId, turnId),
    /** A turn that reached the model. */
    async turn(agentId: string, request: Partial<TurnRequest> = {}) {
      const turn = await window.turns.give(agentId, { session: "main", ...request });
      if (turn.turnId) await window.turns.confirm(agentId, turn.turnId);
      return turn;
    },
    sessions: (agentId: string) => window.rounds.read((state) => sessionNamesOf(state, agentId)),
    history: async (agentId: string, filter: Partial<HistoryFilter> = {}) =>
      (await window.turns.history(agentId, { limit: 100, ...filter })).turns,
    async read(agentId: string, query: Partial<ReadQuery> = {}) {
      const { channelIds: _, ...read } = await window.read(agentId, { since: 0, epoch: null, limit: 1000, ...query });
      return { ...read, messages: read.messages.map(decodeMessage) };
    },
  };
}

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
