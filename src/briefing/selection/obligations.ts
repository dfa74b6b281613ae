import type { ChannelView } from "../../protocol/view.ts";
import type { Duties } from "../../requests/duties.ts";
import { type Candidate, type Candidates, groupBy } from "./candidate.ts";
import { arrivedTogether, isSentAfter, latestOf, OVERTAKING_MS, stampedLead } from "./order.ts";

const CLOSING_TYPES = new Set(["RESPONSE", "DONE", "DECLINE", "FAILURE"]);
const GROUP_TARGET = /^(?:role|capability):/;
/** Stands for the reader under any of its names. */
const READER = Symbol();

const isRequest = ({ message }: Candidate) => message.messageType === "QUERY" || message.messageType === "COMMAND";
const isHandoff = ({ message }: Candidate) => message.messageType === "HANDOFF";
const isClosing = ({ message }: Candidate) => CLOSING_TYPES.has(message.messageType);
/** The reader sees what others send to a role only if it holds that role, or may read everything. */
const isToGroup = ({ message, isOwn }: Candidate) => !isOwn && GROUP_TARGET.test(message.target ?? "");
const isForAnyone = (each: Candidate) => !each.isOwn && !each.message.target && isRequest(each);

/** Sets `owed`, `answersReader` and `companion`. */
export function markObligations({ all, acts }: Candidates, channels: readonly ChannelView[]): void {
  const steps = acts.filter(({ message }) => message.messageType !== "STATUS");
  if (steps.length === 0) return;
  // A request can be closed on any channel, so a loss on any leaves doubt.
  const lossMark = Math.max(...channels.map((each) => Math.max(each.lastEvicted, each.lastExpired)));
  // Whatever is gone was received no later than this survivor.
  const lostBy = all.find(({ message }) => message.windowSeq > lossMark)?.message.receivedMs;
  const isClearOfLoss = ({ message }: Candidate) =>
    lossMark < 1 || (lostBy !== undefined && message.receivedMs - lostBy > OVERTAKING_MS);

  for (const step of steps) {
    if (isClosing(step)) step.answersReader = step.isToReader;
    else if (step.message.correlationId === null && (isRequest(step) || isHandoff(step))) {
      // Only the reader can close it, and knows that it did, so no loss matters.
      if (step.isToReader || isForAnyone(step)) step.owed = "open";
      else if (isToGroup(step)) step.owed = "unsure";
    }
  }

  for (const channel of groupBy(steps, ({ message }) => (message.correlationId ? null : message.channelId)).values()) {
    settleUnthreaded(channel);
  }

  for (const thread of groupBy(steps, ({ message }) => message.correlationId).values()) {
    const live = liveStepsOf(thread);
    const requests = live.filter(isRequest);
    const handoffs = live.filter(isHandoff);
    pairAnswers(thread, new Set(requests));
    const holding = holdingOf(requests, handoffs);
    if (holding === null) continue;
    const grounds = [...requests, ...handoffs.filter((each) => each.isToReader || isToGroup(each))];
    const isOpen = holding === "sole" && grounds.every(isClearOfLoss);
    for (const ground of grounds) ground.owed = isOpen ? "open" : "unsure";
  }
}

/** Without a `correlationId`, the reader's answer closes a request if it can be to no other, and otherwise leaves doubt. */
function settleUnthreaded(steps: Candidate[]): void {
  const waitingByAsker = new Map<string, Candidate[]>();
  for (const step of steps) {
    const { senderId, target } = step.message;
    // An answer goes back to the asker if the request had a target, and to everyone if not.
    if (step.owed) {
      const asker = target ? senderId : "";
      const waiting = waitingByAsker.get(asker) ?? [];
      waitingByAsker.set(asker, waiting);
      waiting.push(step);
    } else if (step.isOwn && isClosing(step)) {
      const asker = target?.replace(/^instance:/, "") ?? "";
      const waiting = waitingByAsker.get(asker) ?? [];
      for (const request of waiting) request.owed = waiting.length === 1 ? null : "unsure";
      waitingByAsker.delete(asker);
    }
  }
}

/** The steps that no closing message covers. A later request opens a closed id again. */
function liveStepsOf(thread: Candidate[]): Candidate[] {
  const closing = latestOf(thread.filter(isClosing));
  if (!closing) return thread;
  const later = thread.filter((step) => isSentAfter(step, closing));
  const request = later.find(isRequest);
  if (!request) return [];
  // An answer to nothing has overtaken its request, unless their own times say otherwise.
  const isOvertaken =
    request === thread.find(isRequest) && arrivedTogether(request, closing) && stampedLead(request, closing) <= 0;
  return isOvertaken ? [] : later;
}

function pairAnswers(thread: Candidate[], unanswered: Set<Candidate>): void {
  let request = thread.find((step) => isRequest(step) && !unanswered.has(step));
  for (const step of thread) {
    if (isRequest(step) && !unanswered.has(step)) request = step;
    else if (isClosing(step) && request) {
      step.companion = request.successor ?? request;
      request.companion = step.successor ?? step;
      step.answersReader ||= request.isOwn && !step.isOwn;
    }
  }
}

/**
 * Whether an unclosed obligation lies with the reader: `sole` if with nobody in its place, `possible` if it may.
 * Each party's arrivals are counted against its departures, which gives the same answer in any arrival order.
 */
function holdingOf(requests: Candidate[], handoffs: Candidate[]): "sole" | "possible" | null {
  const partyOf = ({ isToReader, message }: Candidate) =>
    isToReader ? READER : (message.target ?? "").replace(/^instance:/, "");
  const balance = new Map<string | symbol, number>(requests.map((request) => [partyOf(request), 1]));
  for (const handoff of handoffs) {
    const giver = handoff.isOwn ? READER : handoff.message.senderId;
    balance.set(giver, (balance.get(giver) ?? 0) - 1);
    balance.set(partyOf(handoff), (balance.get(partyOf(handoff)) ?? 0) + 1);
  }
  const own = balance.get(READER) ?? 0;
  const given = latestOf(handoffs.filter(({ isToReader }) => isToReader));
  /** The latest handoff to another party that was not seen to pass it on. */
  const taken = latestOf(handoffs.filter((each) => !each.isToReader && (balance.get(partyOf(each)) ?? 0) > 0));

  if (own > 0) {
    if (!taken) return "sole";
    // The count leaves two holders: a step between them was hidden, or a third party reassigned it.
    if (given && isSentAfter(given, taken)) return taken.isOwn ? "sole" : "possible";
    return taken.isOwn || isToGroup(taken) || !taken.message.target ? "possible" : null;
  }
  if (own < 0) return null;
  const wasToGroup = requests.some(isToGroup);
  if (taken) return isToGroup(taken) || (given && isSentAfter(given, taken) && wasToGroup) ? "possible" : null;
  if (!given) return requests.some(isForAnyone) ? "sole" : wasToGroup ? "possible" : null;

  // A handoff there and back counts the same whoever began it, so without a first holder only the order can tell.
  const hasFirstHolder = requests.some(({ message }) => message.target && !GROUP_TARGET.test(message.target));
  return !hasFirstHolder && given === latestOf(handoffs) ? "possible" : null;
}

/** Sets `owed`, `answersReader` and `companion`. */
export function markRequests(all: Candidate[], { agent, requests, owed }: Duties): void {
  const byNumber = new Map(all.map((each) => [each.message.windowSeq, each]));
  for (const each of all) each.answersReader = each.isToReader && isClosing(each);
  for (const [{ windowSeq }, certainty] of owed) (byNumber.get(windowSeq) as Candidate).owed = certainty;
  for (const { message, closedBy } of requests) {
    const [request, answer] = [byNumber.get(message.windowSeq), closedBy && byNumber.get(closedBy.windowSeq)];
    if (!request || !answer || request.successor === answer) continue;
    answer.companion = request.successor ?? request;
    request.companion = answer.successor ?? answer;
    answer.answersReader ||= agent.wrote(message) && !answer.isOwn;
  }
}
