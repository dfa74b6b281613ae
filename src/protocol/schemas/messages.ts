import { Type } from "@sinclair/typebox";
import { FOREVER, LIMITS } from "../limits.ts";
import { CHANNEL, count, id, nullable, optionalText, STRICT, time, windowSeq } from "./parts.ts";

export const QhorusEvent = Type.Object(
  {
    channelId: id("The channel's id, not its name"),
    senderId: id("Who wrote it"),
    messageType: Type.String({ description: "Upper-cased. EVENT is ignored; unknown types are kept" }),
    content: optionalText("Cut at 64 KiB of UTF-8"),
    payload: optionalText("Qhorus's data, as JSON in a string. It is added to the content, on a line of its own"),
    channelName: optionalText("For display"),
    correlationId: optionalText("Ties an answer to its request"),
    messageId: Type.Optional(
      Type.Union([Type.Number(), Type.String(), Type.Null()], { description: "Lets a repeated post be stored once" }),
    ),
    target: optionalText("Restricts the message to an agent (X, instance:X) or to a tag (role:auditor)"),
    topic: optionalText("For display"),
    actorType: optionalText("AGENT, HUMAN or SYSTEM. A sender that is an associated agent never counts as a person"),
    occurredAt: Type.Optional(
      Type.Union([Type.String(), Type.Number(), Type.Null()], {
        description: "For display: RFC 3339, or epoch seconds or milliseconds",
      }),
    ),
    pinnedUntil: optionalText(
      'Pins the message until this RFC 3339 time, at most 90 days ahead. With actorType HUMAN, "forever" makes a rule',
    ),
    replaces: Type.Optional(
      nullable(windowSeq("An earlier message by the same sender on the same channel, with the same target")),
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
    warnings: Type.Optional(Type.Array(Type.String(), { description: "Optional fields that were dropped or cut" })),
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
    pinnedUntil: Type.Optional(time(`Present while the message is pinned. A rule has ${FOREVER}`)),
    replaces: Type.Optional(windowSeq("The message that this one takes the place of")),
  },
  { ...STRICT, title: "WindowMessage" },
);
