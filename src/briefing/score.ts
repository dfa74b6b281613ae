import { namesAgent } from "../protocol/ids.ts";
import { type Candidate, groupBy, isFromHuman } from "./candidate.ts";
import { markRedundant } from "./redundancy.ts";
import { markRelevance } from "./relevance.ts";

/** score = (kind × standing + relevance) × named + new + lead. docs/briefing.md explains each part. */
export const WEIGHTS = {
  important: 4,
  addressed: 2,
  relevance: 2,
  named: 3,
  new: 1,
  /** For the best new message of each channel, so that a flood of any kind leaves a seat for the others. */
  lead: 1,
  redundant: 0.05,
  /** How many places back in a queue halve a message's standing. */
  halfDepth: 5,
  /** The part of the standing that comes from the sender's queue; the rest comes from the channel's. */
  senderShare: 0.7,
};

/** After this long, a message that was already shown must earn its place. */
const RECAP_MS = 30 * 60_000;

/** The candidates that may be shown, best first. */
export function rank(candidates: Candidate[], agentId: string, prompt: string): Candidate[] {
  const channels = groupBy(candidates, ({ message }) => message.channelId);
  markRelevance(candidates, channels, prompt);
  for (const channel of channels) {
    for (const sent of groupBy(channel, ({ message }) => message.senderId)) markRedundant(sent);
    // Each kind queues by itself, so that chatter does not bury a failure, nor failures a warning.
    for (const queue of groupBy(channel, (each) => (each.owed ? "owed" : kindOf(each, agentId)))) {
      scoreQueue(queue, agentId);
    }
    const fresh = channel.filter(({ isNew, isRedundant }) => isNew && !isRedundant);
    if (fresh.length > 0) fresh.reduce((a, b) => (a.score > b.score ? a : b)).score += WEIGHTS.lead;
  }
  return candidates
    .filter((each) => isWanted(each) || (each.companion !== null && isWanted(each.companion)))
    .sort((a, b) => b.score - a.score || b.message.windowSeq - a.message.windowSeq);
}

/** What is neither new nor notable: standing alone never exceeds the weight of being new. */
export function isFiller({ score, owed }: Candidate): boolean {
  return score <= WEIGHTS.new && !owed;
}

function scoreQueue(queue: Candidate[], agentId: string): void {
  const { halfDepth, senderShare } = WEIGHTS;
  const newerBySender = new Map<string, number>();
  let newer = 0;
  for (const candidate of queue.toReversed()) {
    const { senderId } = candidate.message;
    const own = newerBySender.get(senderId) ?? 0;
    // Another sender takes one place in this queue, however much it wrote.
    const senderDepth = own + newerBySender.size - Math.min(own, 1);
    const standing = senderShare / (1 + senderDepth / halfDepth) + (1 - senderShare) / (1 + newer / halfDepth);
    candidate.score = scoreOf(candidate, kindOf(candidate, agentId), standing);
    if (candidate.isRedundant) continue;
    newerBySender.set(senderId, own + 1);
    newer++;
  }
}

function scoreOf({ relevance, isNamed, isNew, isRedundant }: Candidate, kind: number, standing: number): number {
  const worth = (kind * standing + WEIGHTS.relevance * relevance) * (isNamed ? WEIGHTS.named : 1);
  return isRedundant ? worth * WEIGHTS.redundant : worth + (isNew ? WEIGHTS.new : 0);
}

function kindOf(candidate: Candidate, agentId: string): number {
  if (isImportant(candidate)) return WEIGHTS.important;
  const { target } = candidate.message;
  return !candidate.owed && target && namesAgent(target, agentId) ? WEIGHTS.addressed : 1;
}

function isImportant({ message, answersReader }: Candidate): boolean {
  return (
    answersReader || message.messageType === "FAILURE" || message.messageType === "DECLINE" || isFromHuman(message)
  );
}

function isWanted(candidate: Candidate): boolean {
  if (candidate.isNew || candidate.owed || candidate.age <= RECAP_MS) return true;
  return !candidate.isRedundant && (isImportant(candidate) || candidate.isMatch || candidate.isNamed);
}
