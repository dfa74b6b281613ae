import { setImmediate } from "node:timers/promises";
import { LIMITS } from "../../protocol/limits.ts";
import type { ChannelSummary, WindowMessage } from "../../protocol/types.ts";
import { bareName, isFromPerson } from "../../requests/addressing.ts";
import type { PeekQuery, TenantWindow } from "../tenant-window.ts";

/** The tenant's channels by id, up to the limit. */
export async function surveyChannels(window: TenantWindow, search?: string): Promise<ChannelSummary[]> {
  const channels: ChannelSummary[] = [];
  let after: string | undefined;
  do {
    const { items, next } = await window.listChannels({ search, after, limit: LIMITS.pageItems.max });
    channels.push(...items);
    after = next ?? undefined;
    // The engine may take no I/O, so no other caller would get in meanwhile.
    await setImmediate();
  } while (after !== undefined && channels.length < LIMITS.surveyedChannels);
  return channels;
}

export async function findChannel(window: TenantWindow, channelId: string): Promise<ChannelSummary | undefined> {
  return (await surveyChannels(window, channelId)).find((channel) => channel.channelId === channelId);
}

export async function epochOf(window: TenantWindow): Promise<string> {
  return (await window.listChannels({ limit: 1 })).epoch;
}

/** Each sender's last message on a channel, newest first. */
export async function lastWordsOn(window: TenantWindow, channelId: string): Promise<WindowMessage[]> {
  const messages = await window.channelMessages(channelId, { limit: LIMITS.replyMessages.max });
  await setImmediate();
  const bySender = new Map(messages.map((message) => [message.senderId, message]));
  return [...bySender.values()].sort((a, b) => b.windowSeq - a.windowSeq);
}

/** The people whose messages a channel holds. */
export async function peopleOn(window: TenantWindow, channelId: string): Promise<Set<string>> {
  return new Set((await lastWordsOn(window, channelId)).filter(isFromPerson).map(({ senderId }) => bareName(senderId)));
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
