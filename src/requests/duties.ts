// What the requests in a view mean for its agent.
import type { WindowMessage } from "../protocol/types.ts";
import type { View } from "../protocol/view.ts";
import { Addressee, bareName, isGroup } from "./addressing.ts";
import { isSentAfter, latestOf, OVERTAKING_MS } from "./order.ts";
import { isOpen, type Request, requestsIn } from "./requests.ts";
import { groupBy, isAsking, isHandoff, threadOf } from "./steps.ts";

/** `open` for certain, `unsure` where a closing message may be out of sight. */
export type Certainty = "open" | "unsure";

export interface Duties {
  readonly view: View;
  readonly agent: Addressee;
  /** All in the view, oldest first. */
  readonly requests: readonly Request[];
  /** The requests and handoffs that wait for the agent. */
  readonly owed: ReadonlyMap<WindowMessage, Certainty>;
  /** Its own requests, open and closed. */
  readonly asked: readonly Request[];
  /** The requests that it handed off, and whose answer has come back to it alone. */
  readonly passedOn: readonly Request[];
}

/** Stands for the agent under any of its names. */
const AGENT = Symbol();

export function dutiesOf(view: View, agentId: string): Duties {
  const agent = new Addressee(agentId, view.channels);
  const requests = requestsIn(view.messages);
  const isClearOfLoss = clearOfLoss(view);
  const owed = new Map<WindowMessage, Certainty>();
  for (const thread of groupBy(requests.filter(isOpen), ({ message }) => threadOf(message)).values()) {
    const { handoffs, mayBeAnswered } = thread[0] as Request;
    const asking = thread.map(({ message }) => message).filter(isAsking);
    const holding = holdingOf(agent, asking, handoffs);
    if (holding === null) continue;
    const grounds = [
      ...asking.filter((each) => !agent.wrote(each) || agent.isNamedBy(each)),
      ...handoffs.filter((each) => agent.isNamedBy(each) || agent.isInGroupOf(each)),
    ];
    const isCertain = holding === "sole" && !mayBeAnswered && grounds.every(isClearOfLoss);
    for (const ground of grounds) owed.set(ground, isCertain ? "open" : "unsure");
  }
  const asked = requests.filter(({ message }) => isAsking(message) && agent.wrote(message) && !owed.has(message));
  const handedOff = new Set(view.messages.filter((each) => isHandoff(each) && agent.wrote(each)).map(threadOf));
  const passedOn = requests.filter(
    ({ message, closedBy }) => closedBy && agent.isNamedBy(closedBy) && handedOff.has(threadOf(message)),
  );
  return { view, agent, requests, owed, asked, passedOn };
}

/** A request can be closed on any channel, so a loss on any leaves doubt. */
function clearOfLoss({ channels, messages }: View): (request: WindowMessage) => boolean {
  const lossMark = Math.max(...channels.map((each) => Math.max(each.lastEvicted, each.lastExpired)));
  if (lossMark < 1) return () => true;
  // Whatever is gone was received no later than this survivor.
  const lostBy = messages.find(({ windowSeq }) => windowSeq > lossMark)?.receivedAt;
  return ({ correlationId, receivedAt }) =>
    correlationId === null || (lostBy !== undefined && Date.parse(receivedAt) - Date.parse(lostBy) > OVERTAKING_MS);
}

/**
 * Whether an open request lies with the agent: `sole` if with nobody in its place, `possible` if it may.
 * Each party's arrivals are counted against its departures, which gives the same answer in any arrival order.
 */
function holdingOf(
  { wrote, isNamedBy, isInGroupOf }: Addressee,
  asking: WindowMessage[],
  handoffs: readonly WindowMessage[],
): "sole" | "possible" | null {
  const partyOf = (step: WindowMessage) => (isNamedBy(step) ? AGENT : bareName(step.target ?? ""));
  const balance = new Map<string | symbol, number>(asking.map((request) => [partyOf(request), 1]));
  for (const handoff of handoffs) {
    const giver = wrote(handoff) ? AGENT : handoff.senderId;
    balance.set(giver, (balance.get(giver) ?? 0) - 1);
    balance.set(partyOf(handoff), (balance.get(partyOf(handoff)) ?? 0) + 1);
  }
  const own = balance.get(AGENT) ?? 0;
  const given = latestOf(handoffs.filter(isNamedBy));
  /** The latest handoff to another party that was not seen to pass it on. */
  const taken = latestOf(handoffs.filter((each) => !isNamedBy(each) && (balance.get(partyOf(each)) ?? 0) > 0));

  if (own > 0) {
    if (!taken) return "sole";
    // The count leaves two holders: a step between them was hidden, or a third party reassigned it.
    if (given && isSentAfter(given, taken)) return wrote(taken) ? "sole" : "possible";
    return wrote(taken) || isInGroupOf(taken) || !taken.target ? "possible" : null;
  }
  if (own < 0) return null;
  const wasToGroup = asking.some(isInGroupOf);
  if (taken) return isInGroupOf(taken) || (given && isSentAfter(given, taken) && wasToGroup) ? "possible" : null;
  if (!given) return asking.some((each) => !wrote(each) && !each.target) ? "sole" : wasToGroup ? "possible" : null;

  // A handoff there and back counts the same whoever began it, so without a first holder only the order can tell.
  const hasFirstHolder = asking.some(({ target }) => target && !isGroup(target));
  return !hasFirstHolder && given === latestOf(handoffs) ? "possible" : null;
}
