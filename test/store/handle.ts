import type { QhorusEvent } from "../../src/protocol/types.ts";
import { decodeMessage } from "../../src/window/message.ts";
import { normalise } from "../../src/window/normalise.ts";
import type { ReadQuery, StoreOptions, TenantWindow, WindowStore } from "../../src/window/store.ts";

/** Opens an empty store. */
export type OpenStore = (options: StoreOptions) => Promise<WindowStore>;

export const NOON = Date.UTC(2026, 11, 25, 12);
export const BOUNDS = { channelCapacity: 100, maxBytes: 2 ** 28, ttlMs: 60_000 };

export const prepared = (event: QhorusEvent, now = NOON) => normalise(event, () => {}, now);

/** A window with the conversions that the routes would make. */
export function handle(window: TenantWindow) {
  return {
    window,
    async send(...events: QhorusEvent[]) {
      const { outcomes: _, ...counts } = await window.append(events.map((event) => prepared(event)));
      return counts;
    },
    associate: (agentId: string, channelIds: string[], tags: string[] = []) =>
      window.associate(agentId, channelIds, tags),
    async read(agentId: string, query: Partial<ReadQuery> = {}) {
      const { channelIds: _, ...read } = await window.read(agentId, { since: 0, epoch: null, limit: 1000, ...query });
      return { ...read, messages: read.messages.map(decodeMessage) };
    },
  };
}

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
