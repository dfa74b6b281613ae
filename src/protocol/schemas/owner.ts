import { Type } from "@sinclair/typebox";
import { LIMITS } from "../limits.ts";
import { WindowMessage } from "./messages.ts";
import { count, epoch, flag, id, nullable, pageLimit, STRICT, time, windowSeq } from "./parts.ts";
import { ChannelSummary } from "./registry.ts";

const Opening = Type.Object(WindowMessage.properties, {
  ...STRICT,
  title: "MessageOpening",
  description: "A message with only the opening of a long content, which then ends in …",
});

export const MessagePath = Type.Object({ windowSeq: windowSeq("The message's number") });

export const RequestStatus = Type.Object(
  {
    message: Opening,
    state: Type.Union([Type.Literal("open"), Type.Literal("seen"), Type.Literal("overdue"), Type.Literal("closed")], {
      description: "It is seen once a recipient has been shown it, and overdue after an hour without an answer",
    }),
    seenBy: Type.Array(Type.String(), { description: "The recipients whose confirmed turn has shown it" }),
    isForPerson: Type.Boolean({ description: "Its target is a person who has written on the channel" }),
    correlationId: Type.String({ description: "What a reply must carry" }),
    replies: Type.Array(windowSeq("A message"), { description: "What answers it or follows it up, oldest first" }),
    closedBy: Type.Optional(Opening),
  },
  { ...STRICT, title: "RequestStatus" },
);

export const AgentStatus = Type.Object(
  {
    agentId: Type.String(),
    lastActiveAt: nullable(time("Its last turn, to the minute"), { description: "Null if none is known" }),
    channelCount: count("Channels that it reads"),
    tags: Type.Array(Type.String(), { description: "With channelId: its tags there. Otherwise empty" }),
  },
  { ...STRICT, title: "AgentStatus" },
);

export const TeamStatus = Type.Object(
  {
    ...ChannelSummary.properties,
    agentIds: Type.Array(Type.String(), { description: "The first few of its readers, the last active first" }),
    unanswered: count("Requests that are not closed"),
    pins: count("Pinned messages"),
    newest: nullable(Opening),
  },
  { ...STRICT, title: "TeamStatus" },
);

export const StatusQuery = Type.Object(
  { channelId: Type.Optional(id("Report on this channel alone")), limit: Type.Optional(pageLimit) },
  STRICT,
);

export const Status = Type.Object(
  {
    epoch,
    teams: Type.Array(TeamStatus, {
      description: "Channels that have readers, the last active first; or the one that was named",
    }),
    agents: Type.Array(AgentStatus, { description: "The last active first" }),
    senders: Type.Array(
      Type.Object(
        { senderId: Type.String(), isPerson: Type.Boolean(), lastPostAt: time("Of its last message") },
        STRICT,
      ),
      { description: "With channelId: who has written there, the last first. Otherwise empty" },
    ),
    requests: Type.Array(RequestStatus, {
      description: "The unanswered, oldest first. Those for a person lead, and those over a week old come last",
    }),
    pins: Type.Array(Opening, { description: "Newest first" }),
    totals: Type.Object(
      { teams: count("Teams"), agents: count("Agents"), requests: count("Requests"), pins: count("Pins") },
      { ...STRICT, description: "How many there are, whatever the limit" },
    ),
  },
  { ...STRICT, title: "Status" },
);

export const ChannelMessagesQuery = Type.Object(
  {
    after: Type.Optional(count("Start after this number, such as the previous page's `next`")),
    before: Type.Optional(windowSeq("In place of `after`: end before this number, such as a page's `previous`")),
    newest: flag("In place of `after`: end with the channel's newest message"),
    limit: Type.Optional(pageLimit),
    waitMs: Type.Optional(
      Type.Integer({ minimum: 0, maximum: LIMITS.waitMs, default: 0, description: "Wait this long for a message" }),
    ),
  },
  STRICT,
);

export const ChannelMessages = Type.Object(
  {
    messages: Type.Array(WindowMessage, { description: "Oldest first, targeted ones too" }),
    requests: Type.Array(RequestStatus, { description: "Those that are on the page, or have a reply on it" }),
    previous: nullable(Type.Integer(), { description: "Pass as `before` for the page before; null on the first" }),
    next: nullable(Type.Integer(), { description: "Pass as `after` for the next page; null on the last" }),
    epoch,
  },
  { ...STRICT, title: "ChannelMessages" },
);
