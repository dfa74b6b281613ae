import { rarity } from "../matching/bm25.ts";
import type { Query } from "../matching/query.ts";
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
export function rank(channels: Candidate[][], named: ReadonlySet<string>): Candidate[] {
  for (const channel of channels) scoreChannel(channel, named);
  return ([] as Candidate[]).concat(...channels).sort((a, b) => b.score - a.score || b.index - a.index);
}

function scoreChannel(channel: Candidate[], named: ReadonlySet<string>): void {
  const matches = channel.map(({ match }) => match);
  const { fromBefore, fromAfter } = spread(matches, SPREAD);
  const superseded = supersededIn(channel);
  // Each kind queues by itself, so that chatter does not bury a failure, nor failures a warning.
  const queues: Queue[] = [];
  const nextBySender = new Map<string, Candidate>();
  let newestBonus = WEIGHTS.newest;

  for (let place = channel.length - 1; place >= 0; place--) {
    const candidate = channel[place] as Candidate;
    const { match, message } = candidate;
    candidate.next = nextBySender.get(message.senderId) ?? null;
    nextBySender.set(message.senderId, candidate);
    if (superseded.has(candidate)) {
      candidate.score = match * WEIGHTS.superseded;
      continue;
    }
    const kind = kindOf(candidate);
    const lane = candidate.owed ? 0 : kind;
    queues[lane] ??= new Queue();
    // A message gains from its best neighbour, the less the more it has of its own.
    const relevance = match + Math.max(fromBefore[place] ?? 0, fromAfter[place] ?? 0) * (1 - match);
    const worth = kind * queues[lane].join(message.senderId) + WEIGHTS.relevance * relevance;
    candidate.score = named.has(message.senderId) ? worth * WEIGHTS.named : worth;
    if (candidate.standing === "new" && !candidate.isOwn) {
      candidate.score += newestBonus;
      newestBonus = 0;
    }
  }
}

/** Messages join it newest first. */
class Queue {
  #length = 0;
  readonly #bySender = new Map<string, number>();

  /** Gives the message's recency, from 1 down to 0. */
  join(senderId: string): number {
    const { halfDepth, senderShare } = RECENCY;
    const own = this.#bySender.get(senderId) ?? 0;
    // Another sender takes one place, however much it wrote.
    const senderDepth = own + this.#bySender.size - Math.min(own, 1);
    this.#bySender.set(senderId, own + 1);
    return senderShare / (1 + senderDepth / halfDepth) + (1 - senderShare) / (1 + this.#length++ / halfDepth);
  }
}

/** Progress reports that their sender has followed with another. What a person wrote is seldom one. */
function supersededIn(channel: Candidate[]): Set<Candidate> {
  const runs = groupBy(channel, (each) => {
    const { correlationId, messageType, senderId } = each.message;
    const isReport = correlationId !== null && messageType === "STATUS" && !isFromHuman(each);
    return isReport ? `${senderId}\n${correlationId}` : null;
  });
  return new Set(
    [...runs.values()].flatMap((reports) => {
      const last = latestOf(reports);
      return reports.filter((report) => report !== last);
    }),
  );
}

function kindOf(candidate: Candidate): number {
  const { messageType } = candidate.message;
  if (candidate.answersReader || messageType === "FAILURE" || messageType === "DECLINE" || isFromHuman(candidate)) {
    return WEIGHTS.important;
  }
  return candidate.isToReader ? WEIGHTS.addressed : 1;
}
