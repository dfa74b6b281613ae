import { Type } from "@sinclair/typebox";
import { LIMITS } from "../limits.ts";
import { CHANNEL, id, onlyChannels, STRICT, windowSeq } from "./parts.ts";

export const WakeRequest = Type.Object(
  {
    session: id("The conversation of the agent that would take the message up"),
    waitMs: Type.Optional(
      Type.Integer({ minimum: 0, maximum: LIMITS.waitMs, default: 0, description: "Wait this long for a reason" }),
    ),
    channelIds: onlyChannels("Wake only for these of the agent's channels. It grants nothing"),
  },
  { ...STRICT, title: "WakeRequest", examples: [{ session: "main", waitMs: 25_000 }] },
);

export const Wake = Type.Object(
  {
    windowSeq: windowSeq("The message that needs the agent"),
    channelId: Type.String(),
    text: Type.String({ description: "The prompt for the run. It holds nothing that others wrote" }),
  },
  {
    ...STRICT,
    title: "Wake",
    examples: [{ windowSeq: 7, channelId: CHANNEL, text: "Request #7 is waiting for you." }],
  },
);
