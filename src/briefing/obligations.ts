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

  for (const thread of groupBy(candidates, ({ message }) => message.correlationId)) {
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
  const partyOf = (move: Candidate) =>
    isTo(move, agentId) ? agentId : (move.message.target ?? "").replace(/^instance:/, "");
  const balance = new Map(requests.map((request) => [partyOf(request), 1]));
  for (const handoff of handoffs) {
    const { senderId } = handoff.message;
    balance.set(senderId, (balance.get(senderId) ?? 0) - 1);
    balance.set(partyOf(handoff), (balance.get(partyOf(handoff)) ?? 0) + 1);
  }
  const own = balance.get(agentId) ?? 0;
  const given = latestOf(handoffs.filter((each) => isTo(each, agentId)));
  /** The latest handoff to another party that was not seen to pass it on. */
  const taken = latestOf(handoffs.filter((each) => !isTo(each, agentId) && (balance.get(partyOf(each)) ?? 0) > 0));

  if (own > 0) {
    if (!taken) return "sole";
    // The count leaves two holders: a step between them was hidden, or a third party reassigned it.
    const isOwnHandoff = taken.message.senderId === agentId;
    if (given && isSentAfter(given, taken)) return isOwnHandoff ? "sole" : "possible";
    return isOwnHandoff || isToGroupOf(taken, agentId) || !taken.message.target ? "possible" : null;
  }
  if (own < 0) return null;
  const wasToGroup = requests.some((request) => isToGroupOf(request, agentId));
  if (taken)
    return isToGroupOf(taken, agentId) || (given && isSentAfter(given, taken) && wasToGroup) ? "possible" : null;
  if (!given) return wasToGroup ? "possible" : null;

  // A handoff there and back counts the same whoever began it, so without a first holder only the order can tell.
  const hasFirstHolder = requests.some(({ message }) => message.target && !GROUP_TARGET.test(message.target));
  return !hasFirstHolder && given === latestOf(handoffs) ? "possible" : null;
}

function latestOf(moves: Candidate[]): Candidate | undefined {
  return moves.length === 0 ? undefined : moves.reduce((a, b) => (isSentAfter(a, b) ? a : b));
}
