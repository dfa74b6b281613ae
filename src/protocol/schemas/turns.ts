import { Type } from "@sinclair/typebox";
import { LIMITS } from "../limits.ts";
import {
  count,
  flag,
  id,
  maxChars,
  nullable,
  onlyChannels,
  optionalText,
  pageLimit,
  STRICT,
  TEXT,
  TIME,
  time,
  windowSeq,
} from "./parts.ts";
import { AgentPath } from "./registry.ts";

const TURN_ID = "5b1f0c7a9e3d2f48-c41e77a0-5d0e7b19-3";

const shown = Type.Array(windowSeq("A message"), { description: "The messages that the text shows or stands for" });
const omitted = count("New messages that did not fit");

export const TurnRequest = Type.Object(
  {
    session: id("The conversation of the agent that this turn belongs to"),
    after: optionalText("The host's last turnId for the session, if it has one"),
    prompt: optionalText("The turn's prompt; messages about it are preferred. It is never stored or logged"),
    maxChars: Type.Optional(maxChars),
    recap: flag("Also repeat what earlier turns showed. Switch it off for a host that keeps each text", true),
    fresh: flag("The session has forgotten everything, so all is new again"),
    channelIds: onlyChannels("Use only these of the agent's channels. It grants nothing"),
    tools: flag("The agent has channel_read, so the text says how to get the rest with it"),
    files: Type.Optional(
      nullable(Type.Array(Type.String({ minLength: 1, maxLength: LIMITS.pathChars })), {
        description: `The paths that the session has just changed, relative to the repository. The last ${LIMITS.filesPerAgent} are kept`,
      }),
    ),
    quiet: flag("With nothing new and no notice to give, answer as for an unassociated agent"),
    subagent: flag("The session works for another of the agent, so no request is shown as its own, or counts as seen"),
  },
  { ...STRICT, title: "TurnRequest", examples: [{ session: "main", prompt: "Order the groceries" }] },
);

export const Turn = Type.Object(
  {
    turnId: nullable(Type.String(), {
      description: "Confirm this once the model has answered. Null if none was stored",
    }),
    text: Type.String({ description: "For the prompt; empty for an unassociated agent" }),
    shown,
    omitted,
  },
  { ...STRICT, title: "Turn", examples: [{ turnId: TURN_ID, text: TEXT, shown: [7], omitted: 0 }] },
);

export const TurnPath = Type.Object({
  ...AgentPath.properties,
  turnId: Type.String({ description: "From the reply that gave the turn" }),
});

export const HistoryQuery = Type.Object(
  {
    session: Type.Optional(id("Keep only this session's turns")),
    before: Type.Optional(Type.String({ description: "An RFC 3339 time, or the previous page's `next`" })),
    limit: Type.Optional(pageLimit),
  },
  STRICT,
);

export const PastTurn = Type.Object(
  {
    turnId: Type.String(),
    session: Type.String(),
    at: time("When it was given"),
    confirmed: Type.Boolean({ description: "The host said that the model got it" }),
    text: Type.String({ description: "Exactly as it was given" }),
    shown,
    omitted,
  },
  { ...STRICT, title: "PastTurn" },
);

export const HistoryPage = Type.Object(
  {
    turns: Type.Array(PastTurn, { description: "Newest first" }),
    next: nullable(Type.String(), { description: "Pass as `before` for the next page; null on the last" }),
  },
  {
    ...STRICT,
    title: "HistoryPage",
    examples: [
      {
        turns: [{ turnId: TURN_ID, session: "main", at: TIME, confirmed: true, text: TEXT, shown: [7], omitted: 0 }],
        next: null,
      },
    ],
  },
);
