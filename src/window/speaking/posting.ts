import { randomUUID } from "node:crypto";
import { canonicalTarget, namesAgent, parseId } from "../../protocol/ids.ts";
import { invalidField, Refusal } from "../../protocol/problem.ts";
import { CAN_POST, isChatChannel } from "../../protocol/speaking.ts";
import type { PostRequest, QhorusEvent, WindowMessage } from "../../protocol/types.ts";
import type { View } from "../../protocol/view.ts";
import { digest } from "../../turn/digest.ts";
import type { Warn } from "../normalise.ts";

const REQUESTS = ["QUERY", "COMMAND"];
const CHANNELS_NAMED = 10;
/** Headers say "to anyone" and "to you", and a model copies that. As a target it would hide the post from all. */
const NOT_A_NAME = /^(?:(?:any|every)(?:one|body)|all|you|\*)$/i;

/**
 * The event for what an agent says. `view` is already narrowed to the request's `channelIds`, and its `channelId` is
 * an id. Every answer derives from the view alone, so a hidden message is as one that does not exist.
 */
export function composePost(agentId: string, request: PostRequest, view: View, warn: Warn): QhorusEvent {
  const { content, replyTo, replaces, pinnedUntil } = request;
  if (content.trim() === "") throw invalidField("content", "must not be blank");
  const messageType = request.messageType?.trim().toUpperCase() || (replyTo ? "RESPONSE" : "STATUS");
  if (messageType === "EVENT") throw invalidField("messageType", "must not be EVENT, which no agent is shown");

  const answered = view.messages.find(({ windowSeq }) => windowSeq === replyTo);
  if (replyTo && !answered) throw invalidField("replyTo", "must be the number of a message that the agent can read");
  const replaced = view.messages.find(({ windowSeq, senderId }) => windowSeq === replaces && senderId === agentId);
  if (replaces && !replaced) warn("replaces was ignored: it is not the number of a held message by this agent");

  const channelId = channelOf(request, view, answered, replaced);
  // A blank is refused, since as no target it would show a private message to everyone.
  const given = typeof request.target === "string" ? parseId(request.target, "target", canonicalTarget) : undefined;
  if (given && NOT_A_NAME.test(given)) {
    throw invalidField("target", `must be an agent's id or a tag, not "${given}"; leave it out to reach everyone`);
  }
  const target = targetOf(agentId, messageType, given ?? replaced?.target, answered, warn);
  // Each agent's ids are its own, or a post could count as a copy of another's message and so reveal it.
  const givenId = String(request.messageId ?? "").trim();
  const messageId = givenId && digest(agentId, givenId);
  // A repeated request needs the same id again to count as a copy.
  const requestId = messageId ? digest(messageId, channelId, content) : randomUUID();
  return {
    channelId,
    channelName: view.messages.findLast((held) => held.channelId === channelId && held.channelName)?.channelName,
    senderId: agentId,
    actorType: "AGENT",
    messageType,
    content,
    target,
    correlationId: answered?.correlationId ?? (REQUESTS.includes(messageType) ? requestId : null),
    messageId,
    pinnedUntil,
    replaces: replaced?.windowSeq,
  };
}

function channelOf(request: PostRequest, view: View, answered?: WindowMessage, replaced?: WindowMessage): string {
  const open = view.channels.filter(({ tags }) => tags.includes(CAN_POST)).map(({ channelId }) => channelId);
  const usual = open.filter((channelId) => !isChatChannel(channelId));
  const named = request.channelId ?? undefined;
  if (answered && named !== undefined && named !== answered.channelId) {
    throw invalidField("channelId", "must be left out with replyTo, or be that message's channel");
  }
  const chosen = named ?? (answered ?? replaced)?.channelId;
  if (chosen === undefined && usual.length > 1) throw invalidField("channelId", `is needed: ${choice(usual)}`);
  const channelId = chosen ?? usual[0];
  if (channelId === undefined || !open.includes(channelId)) {
    const fault =
      channelId === undefined ? "there is no channel to post to by default" : "the agent may not post there";
    throw new Refusal("cannot_post", `${fault}: ${choice(request.channelIds ? open : usual)}`);
  }
  if (isChatChannel(channelId) && named === undefined && !request.channelIds) {
    throw new Refusal("cannot_post", "that message is in a group chat, which takes posts only from within it");
  }
  return channelId;
}

function choice(channelIds: string[]): string {
  if (channelIds.length === 0) return `posting needs the tag ${CAN_POST} on the channel`;
  const named = channelIds.slice(0, CHANNELS_NAMED).map((channelId) => JSON.stringify(channelId));
  return `it may post to ${named.join(", ")}${channelIds.length > named.length ? " and others" : ""}`;
}

/** A reply is as private as what it answers. Only a hand-over may go to someone else, since that is its point. */
function targetOf(
  agentId: string,
  messageType: string,
  given: string | undefined,
  answered: WindowMessage | undefined,
  warn: Warn,
) {
  if (!answered?.target || (messageType === "HANDOFF" && given)) return given;
  const { senderId } = answered;
  if (senderId === agentId) return given ?? answered.target;
  // With a colon, a bare id could be taken for a tag.
  const target = senderId.includes(":") ? `instance:${senderId}` : senderId;
  if (given && !namesAgent(given, senderId)) {
    warn("the target was ignored: a reply to a targeted message stays between its two sides");
  }
  return target;
}
