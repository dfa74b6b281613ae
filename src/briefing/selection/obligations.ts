import type { WindowMessage } from "../../protocol/types.ts";
import type { Duties } from "../../requests/duties.ts";
import { ageOf } from "../../requests/order.ts";
import { isOpen, progressOf, STALE_MS } from "../../requests/requests.ts";
import { isClosing } from "../../requests/steps.ts";
import { awaitingReceipt } from "../../requests/waking.ts";
import { type Candidate, isUnread } from "./candidate.ts";

function finderIn(all: Candidate[]): (message: WindowMessage) => Candidate {
  const byNumber = new Map(all.map((each) => [each.message.windowSeq, each]));
  return ({ windowSeq }) => byNumber.get(windowSeq) as Candidate;
}

/** Sets `owed`, `answersReader` and `companion`. */
export function markRequests(all: Candidate[], { agent, requests, owed }: Duties): void {
  const candidateOf = finderIn(all);
  for (const [message, certainty] of owed) candidateOf(message).owed = certainty;
  for (const each of all) each.answersReader = each.isToReader && isClosing(each.message);
  for (const { message, closedBy } of requests) {
    const [request, answer] = [candidateOf(message), closedBy && candidateOf(closedBy)];
    if (!answer || request.successor === answer) continue;
    answer.companion = request.successor ?? request;
    request.companion = answer.successor ?? answer;
    answer.answersReader ||= agent.wrote(message) && !answer.isOwn;
  }
}

/** Sets `progress` and `isPressing`, once `owed` is set. Gives those that still lack the reader's receipt. */
export function markProgress(all: Candidate[], duties: Duties, now: number): Set<Candidate> {
  const candidateOf = finderIn(all);
  for (const request of duties.asked.filter(isOpen)) {
    candidateOf(request.message).progress = progressOf(request, duties.view.receipts, now);
  }
  const awaited = new Set(awaitingReceipt(duties).map(candidateOf));
  for (const each of all) {
    const isWaiting = each.owed !== null || each.progress !== null || (awaited.has(each) && isUnread(each));
    each.isPressing = isWaiting && ageOf(each.message, now) < STALE_MS;
  }
  return awaited;
}
