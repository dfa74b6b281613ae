import { setImmediate } from "node:timers/promises";
import { LIMITS } from "../../protocol/limits.ts";
import type { AgentGrants, ChannelSummary, WindowMessage } from "../../protocol/types.ts";
import type { Page } from "../lists.ts";
import type { PeekQuery } from "../tenant-window.ts";
import type { TenantWindow } from "../tenant-window.ts";

/** The tenant's channels by id, up to the limit. */
export function surveyChannels(window: TenantWindow): Promise<ChannelSummary[]> {
  return survey((query) => window.listChannels(query));
}

export async function findChannel(window: TenantWindow, channelId: string): Promise<ChannelSummary | undefined> {
  const alike = await survey((query) => window.listChannels({ ...query, search: channelId }));
  return alike.find((channel) => channel.channelId === channelId);
}

export function surveyAgents(window: TenantWindow): Promise<AgentGrants[]> {
  return survey((query) => window.listAssociations(query));
}

async function survey<Item>(list: (query: ListQuery) => Promise<Page<Item>>): Promise<Item[]> {
  const all: Item[] = [];
  let after: string | undefined;
  do {
    const { items, next } = await list({ after, limit: LIMITS.pageItems.max });
    all.push(...items);
    after = next ?? undefined;
    // The engine takes no I/O, so no other caller would get in meanwhile.
    await setImmediate();
  } while (after !== undefined && all.length < LIMITS.surveyedChannels);
  return all;
}

/** The newest messages of these channels, in one read for as many as an agent may have. */
export async function* peekAt(
  window: TenantWindow,
  channels: ChannelSummary[],
  query?: PeekQuery,
): AsyncGenerator<WindowMessage[]> {
  const channelIds = channels.filter(({ messageCount }) => messageCount > 0).map(({ channelId }) => channelId);
  while (channelIds.length > 0) {
    yield await window.peek(channelIds.splice(0, LIMITS.channelsPerAgent), query);
    await setImmediate();
  }
}
