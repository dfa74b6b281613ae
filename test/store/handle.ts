import type { QhorusEvent, Turn, TurnRequest } from "../../src/protocol/types.ts";
import { decodeMessage } from "../../src/window/message.ts";
import { normalise } from "../../src/window/normalise.ts";
import type { ReadQuery, StoreOptions, TenantWindow, WindowStore } from "../../src/window/store.ts";
import type { HistoryFilter } from "../../src/window/turn-store.ts";
import { confirm, giveTurn } from "../../src/window/turns.ts";

/** Opens an empty store, or with `isRestart` the one that was opened last. */
export type OpenStore = (options: StoreOptions, isRestart?: boolean) => Promise<WindowStore>;

/** Opens an empty store for the current test, with a clock that the test moves. */
export type Start = (options?: Partial<StoreOptions>) => Promise<ReturnType<typeof handle> & { time: { now: number } }>;

export const NOON = Date.UTC(2026, 11, 25, 12);
export const BOUNDS = { channelCapacity: 100, maxBytes: 2 ** 28, ttlMs: 60_000, historyMs: 60_000 };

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
      giveTurn(window, agentId, { session: "main", ...request }),
    confirm: (agentId: string, { turnId }: Pick<Turn, "turnId">) => confirm(window, agentId, turnId),
    /** A turn that reached the model. */
    async turn(agentId: string, request: Partial<TurnRequest> = {}) {
      const turn = await giveTurn(window, agentId, { session: "main", ...request });
      if (turn.turnId) await confirm(window, agentId, turn.turnId);
      return turn;
    },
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
