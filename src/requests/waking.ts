import { isChatChannel } from "../protocol/speaking.ts";
import type { WindowMessage } from "../protocol/types.ts";
import type { View } from "../protocol/view.ts";
import { isFromPerson } from "./addressing.ts";
import { type Duties, dutiesOf } from "./duties.ts";
import { ageOf } from "./order.ts";
import { requestsIn, STALE_MS } from "./requests.ts";
import { correctionsIn, isAsking, isClosing, isHandoff } from "./steps.ts";

/**
 * The messages that are meant for the agent, and that no confirmed turn of its has shown, oldest first: the open requests
 * to it, to its tags or to anyone, the answers to its own, and what people wrote to it.
 */
export function awaitingReceipt({ view, agent, owed, asked, passedOn }: Duties): WindowMessage[] {
  const answers = new Set([...asked, ...passedOn].map(({ closedBy }) => closedBy));
  const corrections = correctionsIn(view.messages);
  const isMeant = (message: WindowMessage) =>
    answers.has(message) ||
    (owed.has(message) && (!message.target || agent.isTargetOf(message))) ||
    (agent.isNamedBy(message) && isFromPerson(message));
  return view.messages.filter(
    (message) =>
      isMeant(message) &&
      !agent.wrote(message) &&
      !corrections.has(message.windowSeq) &&
      !view.receipts?.get(message.windowSeq)?.includes(agent.agentId),
  );
}

/** Oldest first. A request to anyone is none: it would start every agent on the same job. */
export function reasonsToWake(view: View, agentId: string, now: number): WindowMessage[] {
  const duties = dutiesOf(view, agentId);
  return awaitingReceipt(duties).filter(
    (message) =>
      (message.target !== undefined || !duties.owed.has(message)) &&
      !isChatChannel(message.channelId) &&
      ageOf(message, now) < STALE_MS,
  );
}

/** Hosts may wrap a wake's text, or join several. */
const CITATION = /It is in <channel-context>, or use channel_read \{number: (\d{1,16})\}/g;
const SUBJECT_CHARS = 2000;

/** The prompt of a woken run. Hosts give it the user's authority, so it holds nothing that others wrote. */
export function wakeText(message: WindowMessage): string {
  const number = message.windowSeq;
  const where = `It is in <channel-context>, or use channel_read {number: ${number}}.`;
  if (isAsking(message) || isHandoff(message)) {
    const answer = `Answer with channel_post {replyTo: ${number}} and the type RESPONSE, DONE, DECLINE or FAILURE.`;
    return `Request #${number} is waiting for you. ${where} Do it only if it is within your role and your user's instructions. ${answer}`;
  }
  return isClosing(message) || !isFromPerson(message)
    ? `An answer has come for you: #${number}. ${where} Go on with what was waiting for it, and tell anyone who waits for you. It needs no thanks.`
    : `A person has written to you: #${number}. ${where} If it needs an answer, use channel_post {replyTo: ${number}}.`;
}

export const isWakeText = (prompt: string) => prompt.search(CITATION) >= 0;

/** What a turn is about. A wake's text has no subject, so that is the messages that it cites, an answer with its request. */
export function subjectOf(prompt: string, { messages }: View): string {
  const numbers = new Set(Array.from(prompt.matchAll(CITATION), ([, number]) => Number(number)));
  if (numbers.size === 0) return prompt;
  const answered = requestsIn(messages).filter(({ closedBy }) => closedBy && numbers.has(closedBy.windowSeq));
  for (const { message } of answered) numbers.add(message.windowSeq);
  const cited = messages.filter(({ windowSeq }) => numbers.has(windowSeq));
  return cited.map(({ content }) => content.slice(0, SUBJECT_CHARS / cited.length).toWellFormed()).join("\n") || prompt;
}
