import { type SchemaOptions, type TSchema, Type } from "@sinclair/typebox";
import { LIMITS } from "./limits.ts";
import { PROBLEM_STATUS } from "./problem.ts";

const STRICT = { additionalProperties: false } as const;
const CHANNEL = "6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10";
const EPOCH = "9f3c1a7e5b2d4c60";
const TIME = "2026-12-25T10:00:00.000Z";

const id = (description: string) =>
  Type.String({ description: `${description}. 1 to ${LIMITS.idChars} characters, trimmed and NFC-normalised` });
const count = (description: string) => Type.Integer({ minimum: 0, description });
const mark = (description: string) => Type.Integer({ minimum: -1, description: `${description}, else -1` });
const time = (description: string) => Type.String({ format: "date-time", description });
const nullable = <T extends TSchema>(schema: T, options?: SchemaOptions) => Type.Union([schema, Type.Null()], options);
const optionalText = (description: string) => Type.Optional(nullable(Type.String(), { description }));
const epoch = Type.String({ description: "Names one history of the counter; changes when numbers could be reused" });
const since = Type.Integer({
  minimum: 0,
  maximum: Number.MAX_SAFE_INTEGER,
  default: 0,
  description: "The cursor: the last windowSeq already seen",
});

export const QhorusEvent = Type.Object(
  {
    channelId: id("The channel's id, not its name"),
    senderId: id("Who wrote it"),
    messageType: Type.String({ description: "Upper-cased. EVENT is ignored; unknown types are kept" }),
    content: optionalText("Cut at 64 KiB of UTF-8"),
    channelName: optionalText("For display"),
    correlationId: optionalText("Ties an answer to its request"),
    messageId: Type.Optional(
      Type.Union([Type.Number(), Type.String(), Type.Null()], { description: "Lets a repeated post be stored once" }),
    ),
    target: optionalText("Restricts the message to an agent (X, instance:X) or to a tag (role:auditor)"),
    topic: optionalText("For display"),
    actorType: optionalText("For display: AGENT, HUMAN or SYSTEM"),
    occurredAt: Type.Optional(
      Type.Union([Type.String(), Type.Number(), Type.Null()], {
        description: "For display: RFC 3339, or epoch seconds or milliseconds",
      }),
    ),
  },
  {
    title: "QhorusEvent",
    description: "One post of Qhorus's webhook. Other keys are dropped",
    examples: [
      {
        messageId: 17,
        channelId: CHANNEL,
        channelName: "household/observe",
        senderId: "finance-agent",
        messageType: "STATUS",
        content: "No money is left for groceries this month.",
      },
    ],
  },
);

export const IngestBody = Type.Union([QhorusEvent, Type.Array(QhorusEvent, { maxItems: LIMITS.batchMessages })], {
  description: "One event, an array of events, or JSON Lines",
});

export const IngestResult = Type.Object(
  {
    accepted: count("Stored and readable"),
    duplicates: count("Already held"),
    ignored: count("Of type EVENT"),
    currentWindowSeq: count("The highest number given out"),
    warnings: Type.Optional(Type.Array(Type.String(), { description: "Display fields that were dropped or cut" })),
  },
  { ...STRICT, title: "IngestResult", examples: [{ accepted: 1, duplicates: 0, ignored: 0, currentWindowSeq: 7 }] },
);

export const WindowMessage = Type.Object(
  {
    windowSeq: Type.Integer({ minimum: 1 }),
    channelId: Type.String(),
    channelName: nullable(Type.String()),
    messageType: Type.String(),
    senderId: Type.String(),
    correlationId: nullable(Type.String()),
    content: Type.String(),
    receivedAt: time("When the service stored it"),
    messageId: Type.Optional(Type.String()),
    target: Type.Optional(Type.String()),
    topic: Type.Optional(Type.String()),
    actorType: Type.Optional(Type.String()),
    occurredAt: Type.Optional(time("When the sender says it happened")),
    truncated: Type.Optional(Type.Boolean({ description: "The content was cut at 64 KiB" })),
  },
  { ...STRICT, title: "WindowMessage" },
);

export const WindowQuery = Type.Object({
  since: Type.Optional(since),
  epoch: Type.Optional(Type.String({ description: "The epoch that the cursor belongs to" })),
  limit: Type.Optional(
    Type.Integer({
      minimum: 1,
      maximum: LIMITS.replyMessages.max,
      default: LIMITS.replyMessages.default,
      description: "Keep the newest this many; what is cut raises lastEvictionWindowSeq",
    }),
  ),
  waitMs: Type.Optional(
    Type.Integer({ minimum: 0, maximum: LIMITS.waitMs, default: 0, description: "Hold an empty reply this long" }),
  ),
});

export const ContextWindow = Type.Object(
  {
    messages: Type.Array(WindowMessage, { description: "After the cursor, oldest first" }),
    lastEvictionWindowSeq: mark("The highest number evicted from the agent's channels"),
    lastWindowSeq: count("The next cursor"),
    currentWindowSeq: count("The highest number given out on any channel"),
    agentHasAssociation: Type.Boolean(),
    lastChannelActivity: time("The newest receipt on the agent's channels, else 1970-01-01T00:00:00Z"),
    lastExpiredWindowSeq: mark("The highest number expired from the agent's channels"),
    epoch,
    cursorReset: Type.Boolean({ description: "The cursor was stale, so this is the reply for since=0" }),
  },
  {
    ...STRICT,
    title: "ContextWindow",
    examples: [
      {
        messages: [
          {
            windowSeq: 7,
            channelId: CHANNEL,
            channelName: "household/observe",
            messageType: "STATUS",
            senderId: "finance-agent",
            correlationId: null,
            content: "No money is left for groceries this month.",
            receivedAt: TIME,
          },
        ],
        lastEvictionWindowSeq: -1,
        lastWindowSeq: 7,
        currentWindowSeq: 9,
        agentHasAssociation: true,
        lastChannelActivity: TIME,
        lastExpiredWindowSeq: -1,
        epoch: EPOCH,
        cursorReset: false,
      },
    ],
  },
);

export const BriefingRequest = Type.Object(
  {
    since: Type.Optional(since),
    epoch: optionalText("The epoch that the cursor belongs to"),
    prompt: optionalText("The turn's prompt; messages about it are preferred"),
    maxChars: Type.Optional(
      Type.Integer({
        minimum: LIMITS.briefingChars.min,
        maximum: LIMITS.briefingChars.max,
        default: LIMITS.briefingChars.default,
      }),
    ),
    recap: Type.Optional(Type.Boolean({ default: true, description: "Also show messages up to the cursor" })),
  },
  { ...STRICT, title: "BriefingRequest", examples: [{ since: 6, epoch: EPOCH, prompt: "Order the groceries" }] },
);

export const Briefing = Type.Object(
  {
    text: Type.String({ description: "For the prompt; empty for an unassociated agent" }),
    since: count("The next cursor"),
    epoch: nullable(Type.String(), { description: "The next cursor's epoch; null while none is known" }),
    shown: Type.Array(Type.Integer({ minimum: 1 }), { description: "The windowSeq of each message in the text" }),
    omitted: count("New messages that did not fit"),
  },
  {
    ...STRICT,
    title: "Briefing",
    examples: [{ text: "<channel-context>\n…\n</channel-context>", since: 7, epoch: EPOCH, shown: [7], omitted: 0 }],
  },
);

export const AgentPath = Type.Object({ agentId: id("The agent, percent-encoded") });
export const ChannelPath = Type.Object({ channelId: id("The channel, percent-encoded") });

export const AssociateRequest = Type.Object(
  {
    agentId: id("The agent's id in OpenClaw"),
    channelIds: Type.Array(id("A channel to add"), { minItems: 1 }),
    tags: Type.Optional(
      nullable(Type.Array(Type.String()), {
        description: "Targets (role:auditor, or * for all) that the agent may read on this request's channels",
      }),
    ),
  },
  {
    ...STRICT,
    title: "AssociateRequest",
    examples: [{ agentId: "grocery-agent", channelIds: [CHANNEL], tags: ["role:buyer"] }],
  },
);

export const DissociateQuery = Type.Object(
  { channelId: Type.Optional(Type.Array(id("A channel to remove"), { description: "Leave out to remove all" })) },
  STRICT,
);

export const AgentGrants = Type.Object(
  {
    agentId: Type.String(),
    channelIds: Type.Array(Type.String(), { description: "In the order first granted" }),
    tagsByChannel: Type.Unsafe<Record<string, string[]>>({
      type: "object",
      additionalProperties: Type.Array(Type.String()),
      description: "Only the channels that have tags",
    }),
  },
  { ...STRICT, title: "AgentGrants" },
);

const grantsExample = { agentId: "grocery-agent", channelIds: [CHANNEL], tagsByChannel: { [CHANNEL]: ["role:buyer"] } };

export const Association = Type.Object(
  { ...AgentGrants.properties, epoch },
  { ...STRICT, title: "Association", examples: [{ ...grantsExample, epoch: EPOCH }] },
);

export const PageQuery = Type.Object(
  {
    search: Type.Optional(Type.String({ description: "Keep ids or channel names that contain this, in any case" })),
    after: Type.Optional(Type.String({ description: "The previous page's `next`" })),
    limit: Type.Optional(
      Type.Integer({ minimum: 1, maximum: LIMITS.pageItems.max, default: LIMITS.pageItems.default }),
    ),
  },
  STRICT,
);

const page = {
  next: nullable(Type.String(), { description: "Pass as `after` for the next page; null on the last" }),
  total: count("How many there are, whatever the search"),
  epoch,
};

export const AssociationPage = Type.Object(
  { associations: Type.Array(AgentGrants, { description: "Ordered by agent id" }), ...page },
  {
    ...STRICT,
    title: "AssociationPage",
    examples: [{ associations: [grantsExample], next: null, total: 1, epoch: EPOCH }],
  },
);

export const ChannelSummary = Type.Object(
  {
    channelId: Type.String(),
    channelName: nullable(Type.String(), { description: "The last name that a message gave" }),
    messageCount: count("Messages held"),
    capacity: count("The most that it can hold"),
    lastActivity: nullable(time("The newest receipt"), { description: "Null if it never had a message" }),
    lastEvictionWindowSeq: mark("The highest number evicted"),
    lastExpiredWindowSeq: mark("The highest number expired"),
    agentCount: count("Agents associated with it"),
  },
  { ...STRICT, title: "ChannelSummary" },
);

export const ChannelPage = Type.Object(
  { channels: Type.Array(ChannelSummary, { description: "Ordered by channel id" }), ...page },
  {
    ...STRICT,
    title: "ChannelPage",
    examples: [
      {
        channels: [
          {
            channelId: CHANNEL,
            channelName: "household/observe",
            messageCount: 7,
            capacity: 100,
            lastActivity: TIME,
            lastEvictionWindowSeq: -1,
            lastExpiredWindowSeq: -1,
            agentCount: 2,
          },
        ],
        next: null,
        total: 1,
        epoch: EPOCH,
      },
    ],
  },
);

export const Health = Type.Object(
  { status: Type.Literal("ok") },
  { ...STRICT, title: "Health", examples: [{ status: "ok" }] },
);

export const Problem = Type.Object(
  {
    type: Type.String(),
    title: Type.String(),
    status: Type.Integer(),
    code: Type.String({ enum: Object.keys(PROBLEM_STATUS), description: "Stable; branch on this" }),
    detail: Type.String({ description: "What was wrong and what was expected" }),
    field: Type.Optional(Type.String()),
    index: Type.Optional(count("The message's place in the batch, from 0")),
    line: Type.Optional(count("The line of the body, from 1")),
  },
  {
    ...STRICT,
    title: "Problem",
    description: "RFC 9457 problem details",
    examples: [
      {
        type: "about:blank",
        title: "Bad Request",
        status: 400,
        code: "invalid_field",
        detail: "index 1, line 2: senderId must be a string, not a number",
        field: "senderId",
        index: 1,
        line: 2,
      },
    ],
  },
);
