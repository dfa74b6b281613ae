// The state of each request in some messages: an agent's view, or all of a tenant's.
import type { WindowMessage } from "../protocol/types.ts";
import type { View } from "../protocol/view.ts";
import { bareName, isGroup } from "./addressing.ts";
import { copyKeyOf } from "./copies.ts";
import { ageOf, isSentAfter, latestOf, mayHaveOvertaken } from "./order.ts";
import { canClose, correctionsIn, groupBy, isAsking, isClosing, isHandoff, threadOf } from "./steps.ts";

export const OVERDUE_MS = 3_600_000;
export const STALE_MS = 7 * 86_400_000;

export interface Request {
  /** As it now stands: its last correction or copy. It is a HANDOFF where what that passes on is out of sight. */
  readonly message: WindowMessage;
  /** Those that have passed it on while it was open, oldest first. */
  readonly handoffs: readonly WindowMessage[];
  /** The answer, or the message by which its sender withdrew it. Undefined while it is open. */
  closedBy?: WindowMessage;
  /** An answer came that names no request, and may be to this one. */
  mayBeAnswered?: boolean;
}

export interface Progress {
  /** A confirmed turn of a recipient has shown it. Undefined where no receipts are kept. */
  isSeen: boolean | undefined;
  isOverdue: boolean;
  /** It is so old that it has lost its priority. */
  isStale: boolean;
}

export const isOpen = ({ closedBy }: Request) => closedBy === undefined;

/** How far an open request has come. */
export function progressOf({ message, handoffs }: Request, receipts: View["receipts"], now: number): Progress {
  const age = ageOf(message, now);
  const isSeen = handoffs.length > 0 || (receipts && Boolean(receipts.get(message.windowSeq)?.length));
  return { isSeen, isOverdue: age >= OVERDUE_MS, isStale: age >= STALE_MS };
}

/** Open and closed, oldest first like `messages`. Of STATUS messages, only those that replace another matter. */
export function requestsIn(messages: readonly WindowMessage[]): Request[] {
  const steps = messages.filter((each) => isAsking(each) || isHandoff(each) || isClosing(each));
  if (steps.length === 0) return [];
  const requests = threadsOf(steps).flatMap(requestsOfThread);
  requests.sort((a, b) => a.message.windowSeq - b.message.windowSeq);

  const corrections = correctionsIn(messages);
  const standing = requests.filter((request) => {
    const correction = corrections.get(request.message.windowSeq);
    if (correction && (isAsking(correction) || isHandoff(correction))) return false;
    request.closedBy ??= correction;
    return true;
  });
  closeUnthreaded(standing, steps);
  for (const request of standing) request.closedBy &&= corrections.get(request.closedBy.windowSeq) ?? request.closedBy;
  return standing;
}

/** The copies of a request without a `correlationId` share the thread of the first. */
function threadsOf(steps: WindowMessage[]): WindowMessage[][] {
  const firstThreads = new Map<string | null, string | null>();
  const unthreaded = steps.filter((step) => step.correlationId === null && isAsking(step));
  for (const copies of groupBy(unthreaded, copyKeyOf).values()) {
    for (const copy of copies) firstThreads.set(threadOf(copy), threadOf(copies[0] as WindowMessage));
  }
  return [...groupBy(steps, (step) => firstThreads.get(threadOf(step)) ?? threadOf(step)).values()];
}

/** A closing message covers all that was asked before it. A later request opens the same id again. */
function requestsOfThread(thread: WindowMessage[]): Request[] {
  const closings = thread.filter(isClosing);
  const asked = thread.filter(isAsking);
  const lastClosing = latestOf(closings);
  const lastVerdict = latestOf(closings.filter((each) => canClose(each, { messageType: "PROPOSE" })));
  const handoffs = thread.filter((each) => isHandoff(each) && (!lastClosing || isSentAfter(each, lastClosing)));
  if (asked.length === 0) {
    return thread
      .filter(isHandoff)
      .slice(0, 1)
      .map((message) => ({ message, handoffs, closedBy: lastClosing }));
  }

  const requests: Request[] = [];
  let nextClosing: WindowMessage | undefined;
  const laterCopies = new Set<string>();
  for (const step of thread.toReversed()) {
    if (isClosing(step)) {
      nextClosing = step;
      laterCopies.clear();
    }
    if (!isAsking(step) || laterCopies.has(copyKeyOf(step))) continue;
    laterCopies.add(copyKeyOf(step));
    const last = lastClosing && canClose(lastClosing, step) ? lastClosing : lastVerdict;
    // An answer to nothing has overtaken its request.
    const isClosed = last && (isSentAfter(last, step) || (step === asked[0] && mayHaveOvertaken(last, step)));
    const answer = nextClosing && canClose(nextClosing, step) ? nextClosing : last;
    requests.push(isClosed ? { message: step, handoffs: [], closedBy: answer } : { message: step, handoffs });
  }
  return requests;
}

/** An answer without a `correlationId` closes a request without one if it can be to no other, and otherwise leaves doubt. */
function closeUnthreaded(requests: Request[], steps: WindowMessage[]): void {
  const unthreaded = requests.filter((each) => isOpen(each) && each.message.correlationId === null);
  if (unthreaded.length === 0) return;
  const byMessage = new Map(unthreaded.map((request) => [request.message, request]));
  const waiting = new Map<string, Request[]>();
  for (const step of steps) {
    const { channelId, senderId, target = "" } = step;
    const request = byMessage.get(step);
    // An answer goes back to the asker if the request had a target, and to everyone if not.
    if (request) {
      const key = JSON.stringify([channelId, target && bareName(senderId), isGroup(target) ? "" : bareName(target)]);
      if (!waiting.get(key)?.push(request)) waiting.set(key, [request]);
    } else if (isClosing(step) && step.correlationId === null) {
      const keys = [bareName(senderId), ""].map((holder) => JSON.stringify([channelId, bareName(target), holder]));
      const waited = keys.flatMap((key) => waiting.get(key) ?? []);
      const meant = waited.filter(({ message }) => message.senderId !== senderId && canClose(step, message));
      for (const each of meant) Object.assign(each, meant.length === 1 ? { closedBy: step } : { mayBeAnswered: true });
      if (meant.length > 0) for (const key of keys) waiting.delete(key);
    }
  }
}
