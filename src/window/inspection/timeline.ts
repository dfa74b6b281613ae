import { LIMITS } from "../../protocol/limits.ts";
import type { InspectedChannel, InspectedMessage, WindowMessage } from "../../protocol/types.ts";
import type { View } from "../../protocol/view.ts";
import { isVisible } from "../../protocol/visibility.ts";
import { REPLY_MESSAGE_BYTES } from "../reads.ts";
import type { MarkOf } from "./marks.ts";

export type Row = Omit<InspectedMessage, "turns" | "confirmedTurns">;

/** With these marks nothing says that a past turn could see the message. */
const NEVER_SEEN = new Set<Row["mark"]>(["later", "not_open", "absent"]);

export function visibleRows({ messages }: View, markOf: MarkOf): Row[] {
  const successors = new Map(messages.map((message) => [message.replaces, message]));
  return messages.map((message) => {
    const successor = successors.get(message.windowSeq);
    return { message, mark: markOf(message, successor), replacedBy: successor?.windowSeq };
  });
}

/** Those of `messages` that the agent may not see, each with what it lacks. */
export function closedRows(agentId: string, { channels }: View, messages: readonly WindowMessage[]): Row[] {
  const tagsOn = new Map(channels.map(({ channelId, tags }) => [channelId, tags]));
  return messages.flatMap((message): Row | [] => {
    const tags = tagsOn.get(message.channelId);
    const missingTag = isVisible(message, agentId, tags ?? []) ? undefined : message.target;
    if (!tags) return { message, mark: "elsewhere", missingTag };
    return missingTag === undefined ? [] : { message, mark: "hidden", missingTag };
  });
}

/** A past turn is marked as it was, also where the agent has lost a message since. */
export function asItWas(row: Row, markOf: MarkOf): Row {
  const mark = markOf(row.message);
  return NEVER_SEEN.has(mark) ? row : { message: row.message, mark, isClosedNow: true };
}

export function isQuoted({ mark }: Row): boolean {
  return mark === "shown" || mark === "shortened";
}

export function isLeftOut(row: Row): boolean {
  return !isQuoted(row) && row.mark !== "later";
}

/** The number that was sought, then pins, then the newest, as far as one reply has room. */
export function firstRows(rows: Row[], sought: number | null): Row[] {
  const rank = ({ message }: Row) => (message.windowSeq === sought ? 2 : Number(message.pinnedUntil !== undefined));
  const ordered = rows.toSorted((a, b) => rank(b) - rank(a) || b.message.windowSeq - a.message.windowSeq);
  let room = REPLY_MESSAGE_BYTES;
  return ordered.slice(0, LIMITS.inspectedMessages).filter((row) => {
    room -= Buffer.byteLength(JSON.stringify(row));
    return room >= 0;
  });
}

/** A reader learns of a channel only what the messages that it sees tell. */
export function describeChannels({ channels, messages }: View, hidden: Row[], isAdmin: boolean): InspectedChannel[] {
  const described = new Map<string, InspectedChannel>();
  for (const { channelId, channelName, tags } of isAdmin ? channels : []) {
    described.set(channelId, { channelId, channelName, tags: [...tags], visible: 0, hidden: 0 });
  }
  for (const { channelId, channelName, receivedAt } of messages) {
    const channel = described.get(channelId) ?? { channelId, channelName, tags: [], visible: 0, hidden: 0 };
    described.set(channelId, channel);
    channel.visible++;
    channel.channelName = channelName ?? channel.channelName;
    channel.lastReceivedAt = receivedAt;
  }
  for (const { message } of hidden) {
    const channel = described.get(message.channelId);
    if (channel) channel.hidden++;
  }
  return [...described.values()];
}
