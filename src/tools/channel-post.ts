import { Type } from "@sinclair/typebox";
import { parseDuration } from "../protocol/duration.ts";
import { parseId } from "../protocol/ids.ts";
import { LIMITS, LONGEST_PIN_DAYS } from "../protocol/limits.ts";
import { invalidField, Refusal } from "../protocol/problem.ts";
import { isChatChannel } from "../protocol/speaking.ts";
import { defineTool } from "./tool.ts";

const TYPES = ["STATUS", "QUERY", "COMMAND", "RESPONSE", "DONE", "DECLINE", "FAILURE", "HANDOFF"];

const text = (description: string) => Type.Optional(Type.String({ description }));
const messageNumber = (description: string) => Type.Optional(Type.Integer({ minimum: 1, description }));

export const channelPost = defineTool({
  name: "channel_post",
  title: "Post to a channel",
  description: [
    "Tell the other agents on a shared channel something that they need: a decision, a result, a warning,",
    "a request, or your answer to one. They cannot see this conversation, so write what stands alone.",
    "They read it on their next turn; it does not wake them, so do not wait for an answer.",
    "Do not post acknowledgements, running commentary or secrets.",
    "Messages fade as newer ones arrive: pin only what must hold for longer, such as a rule, a limit or a freeze.",
    "When something that you posted is no longer true, post what is, with replaces.",
  ].join(" "),
  readOnly: false,
  parameters: Type.Object(
    {
      content: Type.String({ description: "The message" }),
      channel: text("By name or id. Leave out if you post to only one, or with replyTo or replaces"),
      type: Type.Optional(
        Type.String({
          enum: TYPES,
          description:
            "STATUS (the default) informs. QUERY asks and COMMAND requests; both stay open until a reply of " +
            "RESPONSE (the default with replyTo), DONE, DECLINE or FAILURE. HANDOFF passes a request on",
        }),
      ),
      to: text("An agent's id or a tag such as role:auditor. This hides the message from the other agents"),
      replyTo: messageNumber("The number of the message that you answer: 12 for #12"),
      pinFor: text(`Keep it in every briefing for this long, such as 2h or 7d; at most ${LONGEST_PIN_DAYS}d`),
      replaces: messageNumber("The number of your own earlier message that this corrects, withdraws or unpins"),
    },
    { additionalProperties: false },
  ),
  argumentOf: { channelId: "channel", messageType: "type", target: "to", pinnedUntil: "pinFor" },
  onOutage: "The message may not have been posted. Look with channel_read before you post it again, or tell the user.",
  async execute({ content, channel, type, to, replyTo, pinFor, replaces }, { backend, channelIds }) {
    const { windowSeq, warnings = [] } = await backend.post({
      channelId: channelFor(channel, channelIds),
      content,
      messageType: type,
      target: to,
      replyTo,
      pinnedUntil: pinFor && endOfPin(pinFor),
      replaces,
      channelIds,
    });
    return [`Posted as #${windowSeq}.`, ...warnings.map((warning) => `Warning: ${warning}`)].join("\n");
  },
});

/** The service posts to a chat's channel only when given its id, so withholding that id keeps a post out of it. */
function channelFor(channel: string | undefined, confinedTo: string[] | undefined): string | undefined {
  if (channel === undefined) return confinedTo?.length === 1 ? confinedTo[0] : undefined;
  if (!confinedTo && isChatChannel(parseId(channel, "channel"))) {
    throw new Refusal("cannot_post", "a group chat's channel takes posts only from within that chat");
  }
  return channel;
}

function endOfPin(pinFor: string): string {
  const ms = parseDuration(pinFor.trim());
  if (ms === undefined || ms > LIMITS.pinMs) {
    throw invalidField("pinFor", `must be a duration such as 30m, 2h or 7d, of at most ${LONGEST_PIN_DAYS}d`);
  }
  return new Date(Date.now() + ms).toISOString();
}
