import { rarity } from "../matching/bm25.ts";
import type { Query } from "../matching/query.ts";
import { namedSenders } from "../matching/senders.ts";
import { spread } from "../matching/spread.ts";
import { type Candidate, groupBy, isFromHuman } from "./candidate.ts";
import { latestOf } from "./order.ts";

/** score = (kind × recency + relevance) × named + newest. docs/briefing.md explains each part. */
const WEIGHTS = { important: 4, addressed: 2, relevance: 1.75, named: 3, newest: 3, superseded: 0.05 };
/** How many places back halve the recency, and the part of it that comes from the sender's own queue. */
const RECENCY = { halfDepth: 5, senderShare: 0.7 };
/** What a match passes to the messages after and before it, at each step: a reply seldom repeats the question. */
const SPREAD = { forward: 0.6, back: 0.35 };
/** Matches with this share of the best are its rivals, and more than a few of them lessen all relevance. */
const RIVALS = { share: 0.75, few: 8 };

/** Sets `match`. A message takes that of any which it replaces, since "Cancelled." names no subject. */
export function markMatches(candidates: Candidate[], { scores }: Query): void {
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  if (best === 0) return;
  // Even the best match is a weak one where only common words match, or where a flood matches as well.
  const rivals = candidates.filter(({ index, successor }) => !successor && (scores[index] ?? 0) >= best * RIVALS.share);
  const full = Math.max(best, rarity(1, scores.length)) * Math.sqrt(Math.max(1, rivals.length / RIVALS.few));
  for (const candidate of candidates) {
    const shown = candidate.successor ?? candidate;
    shown.match = Math.max(shown.match, (scores[candidate.index] ?? 0) / full);
  }
}

/** Sets `score` and `next`, and gives the candidates best first. */
export function rank(channels: Candidate[][], prompt: string): Candidate[] {
  const all = ([] as Candidate[]).concat(...channels);
  const named = namedSenders(prompt, new Set(all.map(({ message }) => message.senderId)));
  for (const channel of channels) {
    spreadMatches(channel);
    const superseded = new Set<Candidate>();
    for (const sent of groupBy(channel, ({ message }) => message.senderId)) {
      sent.forEach((candidate, place) => {
        candidate.next = sent[place + 1] ?? null;
      });
      for (const reports of groupBy(sent, progressOf)) {
        const last = latestOf(reports);
        for (const report of reports) if (report !== last) superseded.add(report);
      }
    }
    // Each kind queues by itself, so that chatter does not bury a failure, nor failures a warning.
    for (const queue of groupBy(channel, (each) => (each.owed ? 0 : superseded.has(each) ? -1 : kindOf(each)))) {
      addRecency(queue);
    }
    for (const candidate of channel) {
      if (named.has(candidate.message.senderId)) candidate.score *= WEIGHTS.named;
      if (superseded.has(candidate)) candidate.score *= WEIGHTS.superseded;
    }
    const newest = channel.findLast((each) => each.standing === "new" && !each.isOwn && !superseded.has(each));
    if (newest) newest.score += WEIGHTS.newest;
  }
  return all.sort((a, b) => b.score - a.score || b.index - a.index);
}

/** What a person wrote is seldom a progress report. */
function progressOf(candidate: Candidate): string | null {
  const { correlationId, messageType } = candidate.message;
  return correlationId !== null && messageType === "STATUS" && !isFromHuman(candidate) ? correlationId : null;
}

/** Starts each score as its relevance. A message gains from its best neighbour, the less the more it has of its own. */
function spreadMatches(channel: Candidate[]): void {
  const matches = channel.map(({ match }) => match);
  const { fromBefore, fromAfter } = spread(matches, SPREAD);
  channel.forEach((candidate, place) => {
    const lent = Math.max(fromBefore[place] ?? 0, fromAfter[place] ?? 0);
    candidate.score = WEIGHTS.relevance * (candidate.match + lent * (1 - candidate.match));
  });
}

function addRecency(queue: Candidate[]): void {
  const { halfDepth, senderShare } = RECENCY;
  const newerBySender = new Map<string, number>();
  queue.toReversed().forEach((candidate, newer) => {
    const { senderId } = candidate.message;
    const own = newerBySender.get(senderId) ?? 0;
    // Another sender takes one place in this queue, however much it wrote.
    const senderDepth = own + newerBySender.size - Math.min(own, 1);
    const recency = senderShare / (1 + senderDepth / halfDepth) + (1 - senderShare) / (1 + newer / halfDepth);
    candidate.score += kindOf(candidate) * recency;
    newerBySender.set(senderId, own + 1);
  });
}

function kindOf(candidate: Candidate): number {
  const { messageType } = candidate.message;
  if (candidate.answersReader || messageType === "FAILURE" || messageType === "DECLINE" || isFromHuman(candidate)) {
    return WEIGHTS.important;
  }
  return candidate.isToReader ? WEIGHTS.addressed : 1;
}
