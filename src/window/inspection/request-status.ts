import { sliceWhole } from "../../briefing/text/clean.ts";
import type { RequestStatus, WindowMessage } from "../../protocol/types.ts";
import { bareName, isGroup } from "../../requests/addressing.ts";
import { isOpen, progressOf, type Request } from "../../requests/requests.ts";
import { groupBy, isAsking, threadOf } from "../../requests/steps.ts";
import type { TenantWindow } from "../tenant-window.ts";
import { peopleOn } from "./survey.ts";

/** A status lists many messages, so it gives only this much of each. */
const OPENING_CHARS = 500;

export function openingOf(message: WindowMessage): WindowMessage {
  const { content } = message;
  if (content.length <= OPENING_CHARS) return message;
  return { ...message, content: `${sliceWhole(content, 0, OPENING_CHARS)}…` };
}

/** The messages that decide the state of a tenant's requests, or of one channel's. A request can be closed on any channel. */
export async function stepsOf(window: TenantWindow, channelId?: string): Promise<WindowMessage[]> {
  const steps = await window.requestSteps();
  if (channelId === undefined) return steps;
  const threads = new Set(steps.filter((step) => step.channelId === channelId).map(threadOf));
  return steps.filter(
    (step) => step.channelId === channelId || (step.correlationId !== null && threads.has(step.correlationId)),
  );
}

/** `steps` are the messages in which the requests were found. */
export async function describeRequests(
  window: TenantWindow,
  requests: Request[],
  steps: WindowMessage[],
): Promise<RequestStatus[]> {
  const receipts = await window.receipts(requests.map(({ message }) => message.windowSeq));
  const forPeople = await requestsForPeople(window, requests);
  const followUps = followUpsIn(steps);
  const now = Date.now();
  return requests.map((request) => {
    const { message, closedBy } = request;
    // The answer may stand in another thread, or before its request.
    const replies = new Set([followUps.get(message.windowSeq) ?? [], closedBy?.windowSeq ?? []].flat());
    const { isSeen, isOverdue } = progressOf(request, receipts, now);
    return {
      message: openingOf(message),
      state: closedBy ? "closed" : isOverdue ? "overdue" : isSeen ? "seen" : "open",
      seenBy: [...(receipts.get(message.windowSeq) ?? [])],
      isForPerson: forPeople.has(request),
      correlationId: threadOf(message) ?? "",
      replies: [...replies].sort((a, b) => a - b),
      closedBy: closedBy && openingOf(closedBy),
    };
  });
}

/** The open requests that lie with a person, also after a handoff. */
export async function requestsForPeople(window: TenantWindow, requests: Request[]): Promise<Set<Request>> {
  const lastStepOf = ({ message, handoffs }: Request) => handoffs.at(-1) ?? message;
  const nameOf = (request: Request) => bareName(lastStepOf(request).target ?? "");
  const open = requests.filter(isOpen);
  // Most requests are for agents or roles, and no channel need be read for those.
  const names = [...new Set(open.map(nameOf))].filter((name) => name !== "" && !isGroup(name));
  const agents = await Promise.all(names.map((name) => window.association(name)));
  const unknown = new Set(names.filter((_, index) => !agents[index]));
  const doubtful = open.filter((request) => unknown.has(nameOf(request)));
  const found = new Set<Request>();
  for (const [channelId, ofChannel] of groupBy(doubtful, (request) => lastStepOf(request).channelId)) {
    const people = await peopleOn(window, channelId);
    for (const request of ofChannel) if (people.has(nameOf(request))) found.add(request);
  }
  return found;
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
