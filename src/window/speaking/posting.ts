import { invalidField, Refusal } from "../../protocol/problem.ts";
import { CAN_POST, isChatChannel } from "../../protocol/speaking.ts";
import type { PostRequest, PostResult, QhorusEvent, WindowMessage } from "../../protocol/types.ts";
import type { View } from "../../protocol/view.ts";
import { dutiesOf } from "../../requests/duties.ts";
import { correctionsIn, isClosing } from "../../requests/steps.ts";
import { admit } from "../admission.ts";
import { normalise, type Warn } from "../normalise.ts";
import type { TenantState } from "../state/state.ts";
import { viewOf } from "../view.ts";
import { Audience } from "./audience.ts";
import { channelToPostTo } from "./names.ts";
import { idsOf, requestMeantBy, stateAfter, typeOf } from "./threading.ts";

const CHANNELS_NAMED = 10;
const NOT_REPLACEABLE = "must be the number of a held message by this agent, on the same channel with the same target";

/** Decides and stores an agent's post in one step, so that it cannot outlive the right to make it. */
export function postAs(state: TenantState, agentId: string, post: PostRequest): PostResult & { isDuplicate: boolean } {
  const view = viewOf(state, agentId, { withMembers: true, channelIds: post.channelIds });
  const channelId = typeof post.channelId === "string" ? channelToPostTo(view, post.channelId) : undefined;
  const warnings: string[] = [];
  const warn = (warning: string) => void warnings.push(warning);
  const { event, request } = composePost(agentId, { ...post, channelId }, view, state.now, warn);
  const message = normalise(event, warn, state.now);
  if (message.truncated) warn("content was too long, and was cut");
  const outcome = admit(state, message);
  warnings.push(...outcome.warnings);
  return { ...outcome, request, warnings: warnings.length > 0 ? warnings : undefined };
}

/** `post.channelId` is an id. Every answer derives from the view alone, so a hidden message is as one that does not exist. */
export function composePost(
  agentId: string,
  post: PostRequest,
  view: View,
  now: number,
  warn: Warn,
): { event: QhorusEvent; request: PostResult["request"] } {
  const { content, replyTo, replaces, pinnedUntil } = post;
  if (content.trim() === "") throw invalidField("content", "must not be blank");
  const givenType = post.messageType?.trim().toUpperCase() || undefined;
  if (givenType === "EVENT") throw invalidField("messageType", "must not be EVENT, which no agent is shown");

  const duties = dutiesOf(view, agentId);
  const numbered = (number?: number | null) => view.messages.find(({ windowSeq }) => windowSeq === number);
  let answered = numbered(replyTo);
  if (replyTo && !answered) throw invalidField("replyTo", "must be the number of a message that the agent can read");
  if (!replyTo && !replaces && givenType && isClosing({ messageType: givenType })) {
    answered = requestMeantBy({ ...post, messageType: givenType }, duties, now, (id) => isOpenTo(post, view, id));
    if (answered?.target && !post.target) warn(`it answers #${answered.windowSeq}, so only its sender sees it`);
  }
  const corrected = replaces ? (correctionsIn(view.messages).get(replaces) ?? numbered(replaces)) : undefined;
  const own = corrected?.senderId === agentId ? corrected : undefined;
  // Nothing else says who the first message was for.
  if (replaces && !own && !post.target) throw unusableReplaces();

  const channelId = channelOf(post, view, answered, own);
  const audience = new Audience(agentId, view, channelId, warn);
  const target = audience.targetOf(post, givenType === "HANDOFF", answered, own);
  const replaced = own?.channelId === channelId && own.target === target ? own : undefined;
  if (replaces && !replaced) {
    if (!post.target) throw unusableReplaces();
    warn(`replaces was ignored: it ${NOT_REPLACEABLE}`);
  }

  const ties = { answered, replaced, duties };
  const messageType = typeOf(givenType, Boolean(post.cautious), ties);
  const said = { channelId, senderId: agentId, messageType, content, target, replaces: replaced?.windowSeq };
  const ids = idsOf(said, String(post.messageId ?? "").trim(), ties, now);
  const channelName = view.messages.findLast((held) => held.channelId === channelId && held.channelName)?.channelName;
  return {
    event: { ...said, ...ids, channelName, actorType: "AGENT", pinnedUntil },
    request: stateAfter(messageType, ties),
  };
}

function unusableReplaces(): Refusal {
  return invalidField("replaces", `${NOT_REPLACEABLE}. Leave it out, and say whom the correction is for`);
}

/** Whether a post that refers to a message on this channel would be taken. */
function isOpenTo({ channelId: named, channelIds }: PostRequest, view: View, channelId: string): boolean {
  const isMeant = named ? named === channelId : Boolean(channelIds) || !isChatChannel(channelId);
  return isMeant && view.channels.some((each) => each.channelId === channelId && each.tags.includes(CAN_POST));
}

function channelOf(post: PostRequest, view: View, answered?: WindowMessage, replaced?: WindowMessage): string {
  const open = view.channels.filter(({ tags }) => tags.includes(CAN_POST)).map(({ channelId }) => channelId);
  const usual = open.filter((channelId) => !isChatChannel(channelId));
  const named = post.channelId ?? undefined;
  if (answered && named !== undefined && named !== answered.channelId) {
    throw invalidField("channelId", "must be left out with replyTo, or be that message's channel");
  }
  const chosen = named ?? (answered ?? replaced)?.channelId;
  if (chosen === undefined && usual.length > 1) throw invalidField("channelId", `is needed: ${choice(usual)}`);
  const channelId = chosen ?? usual[0];
  if (channelId === undefined || !open.includes(channelId)) {
    const fault =
      channelId === undefined ? "there is no channel to post to by default" : "the agent may not post there";
    throw new Refusal("cannot_post", `${fault}: ${choice(post.channelIds ? open : usual)}`);
  }
  if (isChatChannel(channelId) && named === undefined && !post.channelIds) {
    throw new Refusal("cannot_post", "that message is in a group chat, which takes posts only from within it");
  }
  return channelId;
}

function choice(channelIds: string[]): string {
  if (channelIds.length === 0) return `posting needs the tag ${CAN_POST} on the channel`;
  const named = channelIds.slice(0, CHANNELS_NAMED).map((channelId) => JSON.stringify(channelId));
  return `it may post to ${named.join(", ")}${channelIds.length > named.length ? " and others" : ""}`;
}
