import { namesAgent } from "../protocol/ids.ts";
import { type Candidate, groupBy, isSentAfter } from "./candidate.ts";

/** Qhorus posts each message from its own thread with this timeout, so one can overtake another by as much. */
const REORDER_MS = 5000;

const CLOSING_TYPES = new Set(["RESPONSE", "DONE", "DECLINE", "FAILURE"]);
const GROUP_TARGET = /^(?:role|capability):/;

const isRequest = ({ message }: Candidate) => message.messageType === "QUERY" || message.messageType === "COMMAND";
const isHandoff = ({ message }: Candidate) => message.messageType === "HANDOFF";
const isClosing = ({ message }: Candidate) => CLOSING_TYPES.has(message.messageType);
const isTo = ({ message }: Candidate, agentId: string) => !!message.target && namesAgent(message.target, agentId);

/** The reader sees what others send to a role only if it holds that role, or may read everything. */
function isToGroupOf({ message }: Candidate, agentId: string): boolean {
  return GROUP_TARGET.test(message.target ?? "") && message.senderId !== agentId;
}

/**
 * Sets `owed`, `answersReader` and `companion`.
 * `lossMark` is the highest number that is gone from the reader's channels.
 */
export function markObligations(candidates: Candidate[], agentId: string, lossMark: number): void {
  // Whatever is gone was received no later than this survivor.
  const afterLoss = candidates.find(({ message }) => message.windowSeq > lossMark);
  const isClearOfLoss = ({ message, age }: Candidate) =>
    lossMark < 1 || (message.windowSeq > lossMark && (afterLoss?.age ?? age) - age > REORDER_MS);

  for (const candidate of candidates) {
    if (isClosing(candidate)) candidate.answersReader = isTo(candidate, agentId);
    else if (candidate.message.correlationId === null && (isRequest(candidate) || isHandoff(candidate))) {
      // Nothing can close it, so no loss matters.
      if (isTo(candidate, agentId)) candidate.owed = "open";
      else if (isToGroupOf(candidate, agentId)) candidate.owed = "unsure";
    }
  }

  for (const thread of groupBy(candidates, (message) => message.correlationId)) {
    const requests = thread.filter(isRequest);
    const answers = thread.filter(isClosing);
    if (answers.length > 0) {
      pair(requests, answers, agentId);
      continue;
    }
    const handoffs = thread.filter(isHandoff);
    const holding = holdingOf(requests, handoffs, agentId);
    if (holding === null) continue;
    const grounds = [...requests, ...handoffs.filter((each) => isTo(each, agentId) || isToGroupOf(each, agentId))];
    const isOpen = holding === "sole" && grounds.every((each) => !isTo(each, agentId) || isClearOfLoss(each));
    for (const ground of grounds) ground.owed = isOpen ? "open" : "unsure";
  }
}

function pair(requests: Candidate[], answers: Candidate[], agentId: string): void {
  const isReadersRequest = requests.some(({ message }) => message.senderId === agentId);
  for (const request of requests) request.companion = answers.at(-1) ?? null;
  for (const answer of answers) {
    answer.companion = requests[0] ?? null;
    answer.answersReader ||= isReadersRequest && answer.message.senderId !== agentId;
  }
}

/**
 * Whether an unclosed obligation lies with the reader: `sole` if with nobody else, `possible` if it may.
 * Each party's arrivals are counted against its departures, which gives the same answer in any arrival order.
 */
function holdingOf(requests: Candidate[], handoffs: Candidate[], agentId: string): "sole" | "possible" | null {
  const partyOf = ({ message }: Candidate) => (message.target ?? "").replace(/^instance:/, "");
  const balance = new Map(requests.map((request) => [partyOf(request), 1]));
  for (const handoff of handoffs) {
    const { senderId } = handoff.message;
    balance.set(senderId, (balance.get(senderId) ?? 0) - 1);
    balance.set(partyOf(handoff), (balance.get(partyOf(handoff)) ?? 0) + 1);
  }
  const holds = (party: string) => (balance.get(party) ?? 0) > 0;
  const latest = (moves: Candidate[]) =>
    moves.reduce<Candidate | undefined>((a, b) => (a && isSentAfter(a, b) ? a : b), undefined);

  if (holds(agentId)) {
    // A third party, such as the requester, can take it from the reader without the reader's own handoff.
    const given = latest(handoffs.filter((each) => isTo(each, agentId)));
    const taken = latest(
      handoffs.filter((each) => each.message.senderId !== agentId && !isTo(each, agentId) && holds(partyOf(each))),
    );
    if (!taken) return "sole";
    return (given && isSentAfter(given, taken)) || isToGroupOf(taken, agentId) ? "possible" : null;
  }

  const last = latest(handoffs);
  if (!last) return requests.some((request) => isToGroupOf(request, agentId)) ? "possible" : null;
  if (handoffs.some((each) => isToGroupOf(each, agentId)) && (balance.get(agentId) ?? 0) === 0) {
    return holds(partyOf(last)) && !isToGroupOf(last, agentId) ? null : "possible";
  }
  // Without a first holder, a handoff there and back counts the same whichever party began it.
  const hasFirstHolder = requests.some(({ message }) => message.target && !GROUP_TARGET.test(message.target));
  const isRoundTrip = !handoffs.some((each) => holds(partyOf(each)));
  return !hasFirstHolder && isRoundTrip && isTo(last, agentId) ? "possible" : null;
}
