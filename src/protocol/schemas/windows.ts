import { Type } from "@sinclair/typebox";
import { LIMITS } from "../limits.ts";
import { WindowMessage } from "./messages.ts";
import {
  CHANNEL,
  count,
  EPOCH,
  epoch,
  flag,
  mark,
  maxChars,
  nullable,
  optionalText,
  STRICT,
  since,
  TEXT,
  TIME,
  time,
} from "./parts.ts";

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
    maxChars: Type.Optional(maxChars),
    recap: flag("Also show messages up to the cursor", true),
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
    examples: [{ text: TEXT, since: 7, epoch: EPOCH, shown: [7], omitted: 0 }],
  },
);
