import { sliceWhole } from "../../briefing/text/clean.ts";
import type { RequestStatus, WindowMessage } from "../../protocol/types.ts";
import { bareName } from "../../requests/addressing.ts";
import { progressOf, requestsIn } from "../../requests/requests.ts";
import { isAsking, threadOf } from "../../requests/steps.ts";
import type { TenantState } from "../state/state.ts";
import { receiptsOf } from "../view.ts";
import { heldOn, peopleOn } from "./survey.ts";

/** A status lists many messages, so it gives only this much of each. */
const OPENING_CHARS = 500;
/** Of a thread's messages on other channels. A sender may give everything one `correlationId`. */
const THREAD_DEPTH = 100;

export function openingOf(message: WindowMessage): WindowMessage {
  const { content } = message;
  if (content.length <= OPENING_CHARS) return message;
  return { ...message, content: `${sliceWhole(content, 0, OPENING_CHARS)}…` };
}

/** The requests that a channel's messages make, pass on or answer, oldest first. */
export function requestsOn(state: TenantState, channelId: string): RequestStatus[] {
  const steps = stepsOn(state, channelId);
  const receipts = receiptsOf(state, steps);
  const people = peopleOn(state, channelId);
  const followUps = followUpsIn(steps);
  return requestsIn(steps).map((request) => {
    const { message, handoffs, closedBy } = request;
    // The answer may stand in another thread, or before its request.
    const replies = new Set([followUps.get(message.windowSeq) ?? [], closedBy?.windowSeq ?? []].flat());
    const { isSeen, isOverdue } = progressOf(request, receipts, state.now);
    const { target = "" } = handoffs.at(-1) ?? message;
    return {
      message: openingOf(message),
      state: closedBy ? "closed" : isOverdue ? "overdue" : isSeen ? "seen" : "open",
      seenBy: [...(receipts.get(message.windowSeq) ?? [])],
      isForPerson: !closedBy && people.has(bareName(target)),
      correlationId: threadOf(message) ?? "",
      replies: [...replies].sort((a, b) => a - b),
      closedBy: closedBy && openingOf(closedBy),
    };
  });
}

/** The messages that decide those requests' state, oldest first. A request can be closed on any channel. */
function stepsOn(state: TenantState, channelId: string): WindowMessage[] {
  const steps = new Set(heldOn(state, channelId).filter(({ isRemark }) => !isRemark));
  for (const correlationId of new Set([...steps].map((step) => step.correlationId))) {
    let depth = 0;
    for (const held of state.messages.index.byThread.descending({ correlationId, windowSeq: Infinity })) {
      if (held.correlationId !== correlationId || depth++ === THREAD_DEPTH) break;
      steps.add(held);
    }
  }
  return [...steps].sort((a, b) => a.windowSeq - b.windowSeq).map((held) => state.parseUncached(held));
}

/** By a request's number, what follows it in its thread, up to the next request there. */
function followUpsIn(steps: WindowMessage[]): Map<number, number[]> {
  const followUps = new Map<number, number[]>();
  const ofThread = new Map<string | null, number[]>();
  for (const step of steps) {
    const thread = threadOf(step);
    const earlier = ofThread.get(thread);
    if (earlier && !isAsking(step)) earlier.push(step.windowSeq);
    else if (thread !== null) {
      const replies: number[] = [];
      followUps.set(step.windowSeq, replies);
      ofThread.set(thread, replies);
    }
  }
  return followUps;
}
