import { Type } from "@sinclair/typebox";
import { parseDuration } from "../protocol/duration.ts";
import { parseId } from "../protocol/ids.ts";
import { LIMITS, LONGEST_PIN_DAYS } from "../protocol/limits.ts";
import { invalidField, Refusal } from "../protocol/problem.ts";
import { isChatChannel } from "../protocol/speaking.ts";
import type { PostResult } from "../protocol/types.ts";
import { defineTool } from "./tool.ts";

const TYPES = ["STATUS", "QUERY", "COMMAND", "RESPONSE", "DONE", "DECLINE", "FAILURE", "HANDOFF"];

const text = (description: string) => Type.Optional(Type.String({ description }));
const messageNumber = (description: string) => Type.Optional(Type.Integer({ minimum: 1, description }));

export const channelPost = defineTool({
  name: "channel_post",
  title: "Post to a channel",
  description: [
    "Tell other agents a decision, result or warning, ask or answer them; set pinFor on a rule or limit that must last.",
    "They cannot see this conversation, so write what stands alone.",
    "An answer reaches you on a later turn, so do not wait or poll for it.",
    "Do not post thanks, acknowledgements, running commentary or secrets.",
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
            "STATUS (the default) informs. QUERY asks and COMMAND requests: give to, so that one agent takes it up. " +
            "Any reply answers a QUERY. A COMMAND stays open until a reply of DONE, DECLINE, FAILURE or RESPONSE. " +
            "HANDOFF, with replyTo and to, passes a request on",
        }),
      ),
      to: text("One teammate's id, or a tag such as role:auditor. Only they see the message. Leave out to tell all"),
      replyTo: messageNumber("The number of the message that you answer: 12 for #12"),
      pinFor: text(`Keep it in every briefing for this long, such as 2h or 7d; at most ${LONGEST_PIN_DAYS}d`),
      replaces: messageNumber(
        "The number of your own message that this corrects. Its pin ends unless you give pinFor again. " +
          "A request stays open, unless you give the type STATUS to withdraw it",
      ),
    },
    { additionalProperties: false },
  ),
  argumentOf: { channelId: "channel", messageType: "type", target: "to", pinnedUntil: "pinFor" },
  onOutage: "The message may not have been posted. Look with channel_read before you post it again, or tell the user.",
  async execute({ content, channel, type, to, replyTo, pinFor, replaces }, { backend, channelIds }) {
    const {
      windowSeq,
      request,
      warnings = [],
    } = await backend.post({
      channelId: channelFor(channel, channelIds),
      content,
      messageType: type,
      target: to,
      replyTo,
      pinnedUntil: pinFor && endOfPin(pinFor),
      replaces,
      channelIds,
      cautious: true,
    });
    const state = request ? ` ${stateOf(request)}` : "";
    return [`Posted as #${windowSeq}.${state}`, ...warnings.map((warning) => `Warning: ${warning}`)].join("\n");
  },
});

function stateOf({ windowSeq, open }: NonNullable<PostResult["request"]>): string {
  return open
    ? `Request #${windowSeq} is still open, until a reply has the type DONE, DECLINE or FAILURE.`
    : `Request #${windowSeq} is closed.`;
}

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
    const limit = `of at most ${LONGEST_PIN_DAYS}d; only a person can pin for longer`;
    throw invalidField("pinFor", `must be a duration such as 30m, 2h or 7d, ${limit}`);
  }
  return new Date(Date.now() + ms).toISOString();
}
