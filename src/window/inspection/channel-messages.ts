import type { ChannelMessages } from "../../protocol/types.ts";
import { withinReply } from "../reads.ts";
import type { TenantState } from "../state/state.ts";
import { requestsOn } from "./request-status.ts";

/** What follows `after` if that is given, and otherwise what comes last before `before`. */
export interface ChannelQuery {
  after?: number;
  before?: number;
  limit: number;
}

/** One page of a channel's conversation, with the state of the requests in it. */
export function pageOfChannel(state: TenantState, channelId: string, query: ChannelQuery): ChannelMessages {
  const { after, before, limit } = query;
  const channel = state.messages.index.byChannel.of(channelId);
  const page =
    after === undefined
      ? withinReply(channel.descending({ windowSeq: before ?? Infinity }), limit).taken.reverse()
      : withinReply(channel.ascending({ windowSeq: after }), limit).taken;
  // An empty page lies just after `after`, or just before `before`.
  const first = page[0]?.windowSeq ?? before ?? (after ?? 0) + 1;
  const last = page.at(-1)?.windowSeq ?? first - 1;
  const numbers = new Set(page.map(({ windowSeq }) => windowSeq));
  const requests = page.every(({ isRemark }) => isRemark) ? [] : requestsOn(state, channelId);
  return {
    messages: page.map((held) => state.parseUncached(held)),
    requests: requests.filter(({ message, replies }) => [message.windowSeq, ...replies].some((n) => numbers.has(n))),
    previous: channel.first && channel.first.windowSeq < first ? first : null,
    next: channel.last && channel.last.windowSeq > last ? last : null,
    epoch: state.lineage.epoch,
  };
}
