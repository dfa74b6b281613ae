import type { ChannelMessages, WindowMessage } from "../../protocol/types.ts";
import { requestsIn } from "../../requests/requests.ts";
import type { ChannelQuery } from "../reads.ts";
import type { TenantWindow } from "../tenant-window.ts";
import { describeRequests, stepsOf } from "./request-status.ts";
import { epochOf } from "./survey.ts";

/** One page of a channel's conversation, with the state of the requests in it. */
export async function pageOfChannel(
  window: TenantWindow,
  channelId: string,
  query: ChannelQuery,
): Promise<ChannelMessages> {
  const messages = await window.channelMessages(channelId, query);
  // An empty page lies just after `after`, or just before `before`.
  const first = messages[0]?.windowSeq ?? query.before ?? (query.after ?? 0) + 1;
  const last = messages.at(-1)?.windowSeq ?? first - 1;
  const hasAny = async (side: Partial<ChannelQuery>) =>
    (await window.channelMessages(channelId, { ...side, limit: 1 })).length > 0;
  return {
    messages,
    requests: await requestsAmong(window, channelId, messages),
    previous: (await hasAny({ before: first })) ? first : null,
    next: (await hasAny({ after: last })) ? last : null,
    epoch: await epochOf(window),
  };
}

async function requestsAmong(window: TenantWindow, channelId: string, messages: WindowMessage[]) {
  if (messages.length === 0) return [];
  const numbers = new Set(messages.map(({ windowSeq }) => windowSeq));
  const steps = await stepsOf(window, channelId);
  const requests = await describeRequests(window, requestsIn(steps), steps);
  return requests.filter(({ message, replies }) => [message.windowSeq, ...replies].some((seq) => numbers.has(seq)));
}
