// How an agent's post ties in with the requests that it can see.
import { invalidField } from "../../protocol/problem.ts";
import type { PostRequest, PostResult, WindowMessage } from "../../protocol/types.ts";
import { bareName } from "../../requests/addressing.ts";
import { copyKeyOf } from "../../requests/copies.ts";
import type { Duties } from "../../requests/duties.ts";
import { ageOf } from "../../requests/order.ts";
import { isOpen, OVERDUE_MS } from "../../requests/requests.ts";
import { canClose, isAsking, isClosing, isHandoff, threadOf } from "../../requests/steps.ts";
import { digest } from "../../turn/digest.ts";
import { findName } from "./names.ts";

const NUMBERS_NAMED = 20;

interface Ties {
  answered: WindowMessage | undefined;
  replaced: WindowMessage | undefined;
  duties: Duties;
}

type Said = Pick<WindowMessage, "channelId" | "senderId" | "messageType" | "content" | "target" | "replaces">;

/** The request that an answer without `replyTo` closes, if it can mean any. */
export function requestMeantBy(
  { messageType, target, content }: Pick<PostRequest, "target" | "content"> & { messageType: string },
  { agent, owed, requests, passedOn, view }: Duties,
  now: number,
  mayAnswerOn: (channelId: string) => boolean,
): WindowMessage | undefined {
  const isAnswerable = ({ senderId, channelId }: WindowMessage) =>
    (!target || findName(bareName(target.trim()), [senderId])) && mayAnswerOn(channelId);
  // The answer to what the agent passed on came only to it, and the first asker waits until it says so.
  const closedThreads = new Set(view.messages.filter((each) => isClosing(each) && agent.wrote(each)).map(threadOf));
  const toRelay = passedOn
    .map(({ message }) => message)
    .filter((each) => !agent.wrote(each) && !closedThreads.has(threadOf(each)));
  const closable = [...owed.keys(), ...toRelay].filter(
    (request) => canClose({ messageType }, request) && isAnswerable(request),
  );
  // One answer closes a whole thread.
  const meant = [...new Map(closable.map((request) => [threadOf(request), request])).values()];
  if (meant.length === 1) return meant[0];
  // A retry finds its request closed, and must stay as private as the first try.
  const isFirstTry = (answer?: WindowMessage) =>
    answer?.content === content && agent.wrote(answer) && ageOf(answer, now) < OVERDUE_MS;
  if (meant.length === 0)
    return requests.findLast((each) => isFirstTry(each.closedBy) && isAnswerable(each.message))?.message;
  const numbers = meant.slice(-NUMBERS_NAMED).map(({ windowSeq }) => `#${windowSeq}`);
  const choice = `say which open request this closes (${numbers.join(", ")}), or post a STATUS if none`;
  throw invalidField("replyTo", `is needed: ${choice}`);
}

function openIn(message: WindowMessage | undefined, { requests }: Duties): WindowMessage[] {
  const thread = message && threadOf(message);
  return requests.filter((each) => isOpen(each) && threadOf(each.message) === thread).map((each) => each.message);
}

/** Neither "Any news?" from the asker nor "Will do." from a model is the answer. */
export function typeOf(given: string | undefined, isCautious: boolean, { answered, replaced, duties }: Ties): string {
  if (replaced || !answered) return given ?? replaced?.messageType ?? "STATUS";
  const open = openIn(answered, duties);
  const isAsker = open.some(duties.agent.wrote);
  const isTask = open.some((request) => request.messageType === "COMMAND" || isHandoff(request));
  if (given) return given === "RESPONSE" && isAsker && isTask ? "STATUS" : given;
  return isAsker || (isCautious && isTask) ? "STATUS" : "RESPONSE";
}

/** The ids by which the store knows a retry, and an answer its request. */
export function idsOf(said: Said, givenId: string, { answered, replaced, duties }: Ties, now: number) {
  // Each agent's ids are its own, or a post could count as a copy of another's message and so reveal it.
  const messageId = givenId && digest(said.senderId, givenId);
  const thread = (replaced && threadOf(replaced)) ?? (answered && threadOf(answered)) ?? null;
  // A question about an open request needs a thread of its own, or its answer would close both.
  const joinsThread = thread !== null && (replaced ? isAsking(replaced) : openIn(answered, duties).length === 0);
  if (!isAsking(said) || joinsThread) return { messageId, correlationId: thread };
  if (messageId) return { messageId, correlationId: digest(messageId, said.channelId, said.content) };

  const key = copyKeyOf(said);
  const twin = duties.asked.findLast((each) => isOpen(each) && copyKeyOf(each.message) === key)?.message;
  const newId = digest(key, String(duties.view.currentWindowSeq));
  if (!twin) return { messageId: newId, correlationId: newId };
  // Once the request is overdue, asking again is a reminder, which is stored and wakes.
  const isRetry = ageOf(twin, now) < OVERDUE_MS;
  return { messageId: (isRetry && twin.messageId) || newId, correlationId: threadOf(twin) };
}

/** What a post of this type makes of the open request that it refers to. */
export function stateAfter(messageType: string, { answered, replaced, duties }: Ties): PostResult["request"] {
  const step = { messageType };
  if (isHandoff(step)) return undefined;
  const open = openIn(replaced ?? answered, duties);
  if (replaced && open.includes(replaced)) {
    return isAsking(step) ? undefined : { windowSeq: replaced.windowSeq, open: false };
  }
  const request = open.find((each) => each === answered) ?? open.at(-1);
  return request && { windowSeq: request.windowSeq, open: !canClose(step, request) };
}
