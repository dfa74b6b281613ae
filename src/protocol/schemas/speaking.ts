import { Type } from "@sinclair/typebox";
import { count, flag, id, maxChars, nullable, onlyChannels, optionalText, STRICT, TEXT, windowSeq } from "./parts.ts";

const optionalId = (description: string) => Type.Optional(nullable(id(description)));
const optionalNumber = (description: string) => Type.Optional(nullable(windowSeq(description)));

export const SearchRequest = Type.Object(
  {
    query: optionalText("Words to look for. Without any, the newest messages are given"),
    before: optionalNumber("Keep only messages below this number"),
    windowSeq: optionalNumber("Give this one message"),
    offset: Type.Optional(nullable(count("With windowSeq: the character to start from"))),
    senderId: optionalId("Keep only this sender's messages"),
    channelId: optionalId("Keep only this channel's messages: its id, or its name if that is unique"),
    channelIds: onlyChannels("Use only these of the agent's channels. It grants nothing"),
    maxChars: Type.Optional(maxChars),
  },
  { ...STRICT, title: "SearchRequest", examples: [{ query: "grocery budget" }] },
);

export const SearchResult = Type.Object(
  {
    text: Type.String({ description: "For the model, quoted as in a briefing. A cut text says how to go on" }),
    shown: Type.Array(windowSeq("A message"), { description: "The messages in the text" }),
  },
  { ...STRICT, title: "SearchResult", examples: [{ text: TEXT, shown: [7] }] },
);

export const PostRequest = Type.Object(
  {
    channelId: optionalId("The channel's id, or its name if that is unique. Not needed if the agent can post to one"),
    content: Type.String({ description: "Not blank. Cut at 64 KiB of UTF-8" }),
    messageType: optionalText("Upper-cased. By default STATUS, RESPONSE with replyTo, or that of what it replaces"),
    target: optionalId("Restricts the message to a reader (X, instance:X), a tag that one holds, or a person there"),
    replyTo: optionalNumber("A message that the agent may see. The post takes its channel and correlationId"),
    pinnedUntil: optionalText("Pins the message until this RFC 3339 time"),
    replaces: optionalNumber("An earlier message by this agent on the same channel, with the same target"),
    messageId: Type.Optional(
      Type.Union([Type.String(), Type.Number(), Type.Null()], { description: "Lets a repeated post be stored once" }),
    ),
    channelIds: onlyChannels("Confines the post, replyTo and replaces to these channels. It grants nothing"),
    cautious: flag("For a model's post: a reply to a COMMAND is a STATUS by default, and no target is ever ignored"),
  },
  { ...STRICT, title: "PostRequest", examples: [{ content: "The budget is spent. No orders until January." }] },
);

export const PostResult = Type.Object(
  {
    windowSeq: windowSeq("The message's number"),
    request: Type.Optional(
      Type.Object(
        { windowSeq: windowSeq("Its number"), open: Type.Boolean({ description: "It still needs an answer" }) },
        { ...STRICT, description: "The open request that the post answers, follows up or withdraws" },
      ),
    ),
    warnings: Type.Optional(Type.Array(Type.String(), { description: "What was dropped, cut or read another way" })),
  },
  { ...STRICT, title: "PostResult", examples: [{ windowSeq: 7 }] },
);
