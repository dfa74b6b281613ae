import { rarity } from "../matching/bm25.ts";
import type { Query } from "../matching/query.ts";
import { namedSenders } from "../matching/senders.ts";
import {
  type Candidate,
  type Candidates,
  type ChannelCandidates,
  groupBy,
  isFromHuman,
  type Sender,
  type Voice,
} from "./candidate.ts";
import { latestOf } from "./order.ts";

/** score = (kind × recency + relevance) × named + newest. docs/briefing.md explains each part. */
const WEIGHTS = { important: 4, addressed: 2, relevance: 1.75, named: 3, newest: 3, superseded: 0.05 };
/** How many places back halve the recency, and the part of it that comes from the sender's own queue. */
const RECENCY = { halfDepth: 4, senderShare: 0.7 };
/** What a match passes to the messages after and before it, at each step: a reply seldom repeats the question. */
const SPREAD = { forward: 0.7, back: 0.4 };
/** Matches with this share of the best are its rivals, and more than a few of them lessen all relevance. */
const RIVALS = { share: 0.75, few: 8 };
/** A sort key holds a score, rounded to so many steps, above the index of one of a million messages. */
const KEY = { scoreSteps: 2 ** 28, indexes: 2 ** 20 };

type IsOffered = (each: Candidate) => boolean;

/** Sets `match`, and gives those that have one. A message takes that of any which it replaces, since "Cancelled." names no subject. */
export function markMatches(all: Candidate[], { scored }: Query): Candidate[] {
  let best = 0;
  for (const { score } of scored) best = Math.max(best, score);
  // Even the best match is a weak one where only common words match, or where a flood matches as well.
  let rivals = 0;
  for (const { index, score } of scored) if (score >= best * RIVALS.share && !all[index]?.successor) rivals++;
  const full = Math.max(best, rarity(1, all.length)) * Math.sqrt(Math.max(1, rivals / RIVALS.few));
  const matched: Candidate[] = [];
  for (const { index, score } of scored) {
    const candidate = all[index] as Candidate;
    const shown = candidate.successor ?? candidate;
    if (shown.match === 0) matched.push(shown);
    shown.match = Math.max(shown.match, score / full);
  }
  return matched;
}

export function markNamed({ senders }: Candidates, { words }: Query): void {
  for (const id of namedSenders(words, senders.keys())) (senders.get(id) as Sender).isNamed = true;
}

/** Sets `score` and `next` of those that are offered, and gives them best first. Of equals, the newer comes first. */
export function rank({ all, acts, channels }: Candidates, isOffered: IsOffered): Candidate[] {
  const superseded = supersededAmong(acts.filter(isOffered));
  const scored: Candidate[] = [];
  for (const channel of channels) scoreChannel(channel, isOffered, superseded, scored);
  // With score and index in one number, the sort needs no comparator, which would take four times as long.
  const keys = new Float64Array(scored.length);
  for (let place = 0; place < keys.length; place++) {
    const { score, index } = scored[place] as Candidate;
    keys[place] = Math.round(score * KEY.scoreSteps) * KEY.indexes + index;
  }
  keys.sort();
  const ranked: Candidate[] = [];
  for (let place = keys.length - 1; place >= 0; place--)
    ranked.push(all[(keys[place] as number) & (KEY.indexes - 1)] as Candidate);
  return ranked;
}

function scoreChannel(
  { candidates, voices }: ChannelCandidates,
  isOffered: IsOffered,
  superseded: Set<Candidate>,
  scored: Candidate[],
): void {
  const channel: Candidate[] = [];
  let fromBefore = 0;
  for (const candidate of candidates) {
    if (!isOffered(candidate)) continue;
    channel.push(candidate);
    // Held here until the way back gives the score.
    candidate.score = fromBefore;
    fromBefore = Math.max(fromBefore, candidate.match) * SPREAD.forward;
  }
  let fromAfter = 0;
  // Each kind queues by itself, so that chatter does not bury a failure, nor failures a warning.
  const queues: Queue[] = [];
  const nextByVoice = new Array<Candidate | null>(voices.size).fill(null);
  let newestBonus = WEIGHTS.newest;

  for (let place = channel.length - 1; place >= 0; place--) {
    const candidate = channel[place] as Candidate;
    const { match, voice } = candidate;
    scored.push(candidate);
    const lent = Math.max(candidate.score, fromAfter);
    fromAfter = Math.max(fromAfter, match) * SPREAD.back;
    if (candidate.companion && !isOffered(candidate.companion)) candidate.companion = null;
    candidate.next = nextByVoice[voice.place] ?? null;
    nextByVoice[voice.place] = candidate;
    if (superseded.size > 0 && superseded.has(candidate)) {
      candidate.score = match * WEIGHTS.superseded;
      continue;
    }
    const kind = kindOf(candidate);
    const lane = candidate.owed ? 0 : kind;
    queues[lane] ??= new Queue(voices.size);
    // A message gains from its best neighbour, the less the more it has of its own.
    const relevance = match + lent * (1 - match);
    const worth = kind * queues[lane].join(voice) + WEIGHTS.relevance * relevance;
    candidate.score = voice.sender.isNamed ? worth * WEIGHTS.named : worth;
    if (candidate.standing === "new" && !candidate.isOwn) {
      candidate.score += newestBonus;
      newestBonus = 0;
    }
  }
}

/** Messages join it newest first. */
class Queue {
  #length = 0;
  #voices = 0;
  readonly #byVoice: number[];

  constructor(voiceCount: number) {
    this.#byVoice = new Array(voiceCount).fill(0);
  }

  /** Gives the message's recency, from 1 down to 0. */
  join({ place }: Voice): number {
    const { halfDepth, senderShare } = RECENCY;
    const own = this.#byVoice[place] ?? 0;
    this.#byVoice[place] = own + 1;
    if (own === 0) this.#voices++;
    // Another sender takes one place, however much it wrote.
    const senderDepth = own + this.#voices - 1;
    return senderShare / (1 + senderDepth / halfDepth) + (1 - senderShare) / (1 + this.#length++ / halfDepth);
  }
}

/** Progress reports that their sender has followed with another on the channel. What a person wrote is seldom one. */
function supersededAmong(acts: Candidate[]): Set<Candidate> {
  const runs = groupBy(acts, (each) => {
    const { channelId, correlationId, messageType, senderId } = each.message;
    const isReport = correlationId !== null && messageType === "STATUS" && !isFromHuman(each);
    return isReport ? `${channelId}\n${senderId}\n${correlationId}` : null;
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
