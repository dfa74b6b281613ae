// The messages of several channels as one list: for the window route, and for an owner.
import { isStale, type Lineage } from "../protocol/cursor.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { ContextWindow, Cursor } from "../protocol/types.ts";
import { isVisible } from "../protocol/visibility.ts";
import type { MessageJson } from "./message.ts";
import { channelOf } from "./retention.ts";
import type { Channel } from "./state/agents.ts";
import type { Held } from "./state/messages.ts";
import type { TenantState } from "./state/state.ts";

/** The room for messages in a reply, with a byte between each two. The rest is for the fields around them. */
export const REPLY_MESSAGE_BYTES = LIMITS.replyBytes - 512;

export interface ReadQuery extends Cursor {
  limit: number;
}

export interface WindowRead extends Omit<ContextWindow, "messages"> {
  /** Oldest first. */
  messages: readonly MessageJson[];
  channelIds: readonly string[];
}

export function lineageOf({ lineage }: TenantState): Lineage & { epoch: string } {
  return { epoch: lineage.epoch, earlierEpochs: new Map(lineage.earlierEpochs) };
}

/** As many of them as one reply holds, from the start. `cut` is the first that did not fit. */
export function withinReply(candidates: Iterable<Held>, limit: number): { taken: Held[]; cut?: Held } {
  const taken: Held[] = [];
  let room = REPLY_MESSAGE_BYTES;
  for (const held of candidates) {
    room -= held.json.length + 1;
    if (taken.length === limit || room < 0) return { taken, cut: held };
    taken.push(held);
  }
  return { taken };
}

/** The newest messages above `since` that pass `isWanted`, newest first. */
export function newestOf<Source extends { channelId: string }>(
  { messages }: TenantState,
  sources: readonly Source[],
  isWanted: (held: Held, source: Source) => boolean,
  { since = 0, limit = LIMITS.replyMessages.max }: Partial<ReadQuery> = {},
): ReturnType<typeof withinReply> {
  const found: Held[] = [];
  for (const source of sources) {
    // One more than the limit shows that something was cut.
    const most = found.length + limit + 1;
    for (const held of messages.index.byChannel.of(source.channelId).descending()) {
      if (held.windowSeq <= since || found.length === most) break;
      if (isWanted(held, source)) found.push(held);
    }
  }
  found.sort((a, b) => b.windowSeq - a.windowSeq);
  return withinReply(found, limit);
}

export function readWindow(state: TenantState, agentId: string, query: ReadQuery): WindowRead {
  const grants = state.agents.get(agentId)?.grants ?? [];
  const agentHasAssociation = grants.length > 0;
  const cursorReset = agentHasAssociation && isStale(query, lineageOf(state), state.counter.seq);
  const since = cursorReset || !agentHasAssociation ? 0 : query.since;
  const { taken, cut } = newestOf(state, grants, (held, { tags }) => isVisible(held, agentId, tags), {
    since,
    limit: query.limit,
  });
  const channels = grants.map(({ channelId }) => channelOf(state, channelId));
  const highest = (field: Exclude<keyof Channel, "id" | "name">, least: number) =>
    Math.max(least, ...channels.map((channel) => channel[field]));
  const lastActivityMs = highest("lastActivityMs", 0);
  return {
    messages: taken.reverse().map(({ json }) => json),
    channelIds: channels.map(({ id }) => id),
    lastEvictionWindowSeq: highest("lastEvicted", cut?.windowSeq ?? -1),
    lastWindowSeq: highest("lastSeq", since),
    currentWindowSeq: agentHasAssociation ? state.counter.seq : 0,
    agentHasAssociation,
    // The Java original writes "none" without milliseconds.
    lastChannelActivity: lastActivityMs === 0 ? "1970-01-01T00:00:00Z" : new Date(lastActivityMs).toISOString(),
    lastExpiredWindowSeq: highest("lastExpired", -1),
    epoch: state.lineage.epoch,
    cursorReset,
  };
}
