import { Type } from "@sinclair/typebox";
import { WindowMessage } from "./messages.ts";
import { count, epoch, flag, id, nullable, pageLimit, STRICT, time, windowSeq } from "./parts.ts";
import { ChannelSummary } from "./registry.ts";
import { PastTurn } from "./turns.ts";
import { BriefingRequest } from "./windows.ts";

/** A choice of words, each with its meaning. */
function oneOf<Word extends string>(meanings: Record<Word, string>) {
  const words = Object.keys(meanings) as Word[];
  const description = words.map((word) => `${word}: ${meanings[word]}`).join(". ");
  return Type.Union(
    words.map((word) => Type.Literal(word)),
    { description },
  );
}

const strings = (description: string) => Type.Array(Type.String(), { description });

const PROBLEMS = {
  stray_target: "Some messages have a target that no reader matches",
  misspelt: "It is silent, and its id is the name or another spelling of an active channel",
  unread: "It has messages and no reader",
  silent: "It has readers, and no message is known",
  expired: "It has readers, and all of its messages are gone",
  unknown: "The channel that the query names has neither messages nor readers",
};

export const ProblemQuery = Type.Object(
  {
    agentId: Type.Optional(id("Check only this agent's channels")),
    channelId: Type.Optional(id("In place of agentId: check only this channel")),
    offset: Type.Optional(count("Skip this many reports")),
    limit: Type.Optional(pageLimit),
  },
  STRICT,
);

const StrayTarget = Type.Object(
  {
    target: Type.String(),
    count: count("Messages held that have it"),
    windowSeq: windowSeq("The newest of them"),
    nearReader: nullable(Type.Object({ agentId: Type.String(), spelling: Type.String() }, STRICT), {
      description: "A reader whose id or tag is nearly the target, and the target that would reach it",
    }),
  },
  STRICT,
);

export const ChannelReport = Type.Object(
  {
    ...ChannelSummary.properties,
    problem: oneOf(PROBLEMS),
    meant: strings("For misspelt and unknown: the ids of some channels that it could stand for"),
    readers: Type.Array(Type.Object({ agentId: Type.String(), tags: strings("On this channel") }, STRICT), {
      description: "For misspelt: the first few",
    }),
    strayTargets: Type.Array(StrayTarget, { description: "The newest few. Only an admin gets them" }),
  },
  { ...STRICT, title: "ChannelReport" },
);

export const ProblemList = Type.Object(
  {
    channels: Type.Array(ChannelReport, { description: "In the order of the problems above, then by id" }),
    total: count("How many have a problem, whatever the limit"),
    checked: count("How many were checked"),
  },
  { ...STRICT, title: "ProblemList" },
);

export const InspectionRequest = Type.Object(
  {
    ...BriefingRequest.properties,
    session: Type.Optional(id("Preview this session's next turn, in place of a cursor's. For admins")),
    turnId: Type.Optional(
      Type.String({ description: "Describe this past turn in place of a preview; the newest if it is not kept" }),
    ),
    search: Type.Optional(
      Type.String({
        maxLength: 1000,
        description: "Keep messages that hold all of these words, in any form. #12 is a number",
      }),
    ),
    onlyLeftOut: flag("Keep messages that the text lacks"),
  },
  { ...STRICT, title: "InspectionRequest", examples: [{ session: "main", prompt: "Order the groceries" }] },
);

export const TurnSummary = Type.Object(
  {
    ...Type.Omit(PastTurn, ["text", "shown"]).properties,
    shown: count("Messages that it showed"),
    maxChars: Type.Optional(count("Its budget. A turn that release 0.1 stored has neither this nor recap")),
    recap: Type.Optional(Type.Boolean()),
  },
  { ...STRICT, title: "TurnSummary" },
);

export const InspectedMessage = Type.Object(
  {
    message: WindowMessage,
    mark: oneOf({
      shown: "The text quotes it whole",
      shortened: "The text quotes a part",
      repeat: "The text or the prompt already says the same",
      replaced: "A later message takes its place",
      left_out: "It is new, and did not fit",
      seen: "It is not new, and the recap does not hold it",
      missed: "An earlier turn of the session only counted it, and it is no longer new",
      not_open: "The agent could not see it at the time, or the past turn was for other channels",
      absent: "The past turn did not show it, and release 0.1 did not record why",
      later: "It came after the past turn",
      hidden: "Its target is not this agent",
      elsewhere: "The agent does not read its channel",
    }),
    replacedBy: Type.Optional(windowSeq("The message that takes its place")),
    recalledFor: Type.Optional(
      oneOf({
        words: "It shares words with the prompt",
        meaning: "It is near the prompt in meaning",
        lasts: "It is related to the prompt, and reads like something that lasts",
        follows: "It is the later word on a recalled message, a pin or a request",
        kept: "The turn before recalled it, and this prompt continues that one",
      }),
    ),
    missedIn: Type.Optional(TurnSummary),
    isClosedNow: Type.Optional(
      Type.Boolean({ description: "The past turn could see it, and the agent no longer may" }),
    ),
    missingTag: Type.Optional(Type.String({ description: "The agent would need this tag to see it" })),
    turns: count("Turns of the history that showed it"),
    confirmedTurns: count("Those of them that the model got"),
  },
  { ...STRICT, title: "InspectedMessage" },
);

export const InspectedChannel = Type.Object(
  {
    channelId: Type.String(),
    channelName: nullable(Type.String()),
    tags: strings("The agent's, on this channel"),
    visible: count("Messages that the agent may see"),
    hidden: count("Messages for others"),
    lastReceivedAt: Type.Optional(time("Of the newest message that the agent may see")),
  },
  { ...STRICT, title: "InspectedChannel" },
);

export const Loss = Type.Object(
  {
    cause: oneOf({
      dropped: "The channel or the window was full",
      expired: "They outlived CCW_TTL",
      cut: "They are held, but the agent's channels hold more than one turn reads",
    }),
    upTo: windowSeq("The highest number lost"),
    channel: Type.Optional(ChannelSummary),
  },
  { ...STRICT, title: "Loss" },
);

const ForAdmins = Type.Object(
  {
    sessions: strings("The agent's, most recently used first"),
    turns: nullable(Type.Array(TurnSummary), {
      description: "Newest first; in a search for a number, those that showed it. Null if the history is off",
    }),
    problems: Type.Array(ChannelReport),
    nearAgents: strings("For an unassociated agent: similar ids that are associated"),
  },
  STRICT,
);

export const Inspection = Type.Object(
  {
    epoch,
    currentWindowSeq: count("The highest number given out on any channel"),
    agentHasAssociation: Type.Boolean(),
    turn: nullable(TurnSummary, { description: "The past turn that the text and marks belong to; null in a preview" }),
    text: Type.String(),
    shown: count("Messages that the text shows or stands for"),
    omitted: count("New messages that did not fit"),
    messages: Type.Array(InspectedMessage, { description: "The first of the matches: pins, then the newest" }),
    total: count("Messages on the agent's channels"),
    matches: count("Messages that pass search and onlyLeftOut"),
    filteredOut: count("Messages that pass search, but not onlyLeftOut"),
    sought: nullable(Type.Integer(), { description: "The number, if the search is one" }),
    goneQuotes: Type.Optional(
      strings("Present if the past turn quotes a match that is no longer held. For words: the quotes that have them"),
    ),
    losses: Type.Array(Loss, { description: "Highest first; in a search for a number, those that reach it" }),
    channels: Type.Array(InspectedChannel, {
      description: "For a reader, only those on which the agent sees a message",
    }),
    admin: Type.Optional(ForAdmins),
  },
  { ...STRICT, title: "Inspection" },
);
