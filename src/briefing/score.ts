import { namesAgent } from "../protocol/ids.ts";
import { type Candidate, groupBy } from "./candidate.ts";
import { markRedundant } from "./redundancy.ts";
import { markRelevance } from "./relevance.ts";

/** score = (kind × turn + relevance) × named + new, where `turn` is a message's place in its channel's and sender's queue. */
export const WEIGHTS = {
  important: 4,
  addressed: 2,
  /** The part of `turn` that goes by sender; the rest goes by channel. */
  senderShare: 0.2,
  /** How many newer messages halve the channel's part. */
  halfDepth: 5,
  relevance: 1.5,
  named: 3,
  new: 1,
  redundant: 0.05,
};

/** After this long, a message that was already shown must earn its place. */
const RECAP_MS = 30 * 60_000;

function isImportant({ message, answersReader }: Candidate): boolean {
  const { messageType, actorType } = message;
  return (
    answersReader || messageType === "FAILURE" || messageType === "DECLINE" || actorType?.toUpperCase() === "HUMAN"
  );
}

function kindOf(candidate: Candidate, agentId: string): number {
  if (isImportant(candidate)) return WEIGHTS.important;
  const { target } = candidate.message;
  return !candidate.owed && target && namesAgent(target, agentId) ? WEIGHTS.addressed : 1;
}

function isWorthRecap(candidate: Candidate): boolean {
  if (candidate.age <= RECAP_MS || candidate.owed) return true;
  return !candidate.isRedundant && (isImportant(candidate) || candidate.isMatch || candidate.isNamed);
}

/** Messages queue only behind their own kind, so that chatter does not bury a failure, nor failures a warning. */
function scoreTurns(queue: Candidate[], agentId: string, turnAt: (newer: number) => number): void {
  const newerByKind = new Map<number, number>();
  for (const candidate of queue.toReversed()) {
    const kind = kindOf(candidate, agentId);
    const lane = candidate.owed ? 0 : kind;
    const newer = newerByKind.get(lane) ?? 0;
    candidate.score += kind * turnAt(newer);
    if (!candidate.isRedundant) newerByKind.set(lane, newer + 1);
  }
}

/** The candidates that may be shown, best first. */
export function rank(candidates: Candidate[], agentId: string, prompt: string): Candidate[] {
  const { senderShare, halfDepth } = WEIGHTS;
  const channels = groupBy(candidates, (message) => message.channelId);
  markRelevance(candidates, channels, prompt);
  for (const channel of channels) {
    for (const fromSender of groupBy(channel, (message) => message.senderId)) {
      markRedundant(fromSender);
      scoreTurns(fromSender, agentId, (newer) => senderShare / (1 + newer));
    }
    scoreTurns(channel, agentId, (newer) => (1 - senderShare) / (1 + newer / halfDepth));
  }

  for (const candidate of candidates) {
    const worth = (candidate.score + WEIGHTS.relevance * candidate.relevance) * (candidate.isNamed ? WEIGHTS.named : 1);
    candidate.score = candidate.isRedundant ? worth * WEIGHTS.redundant : worth + (candidate.isNew ? WEIGHTS.new : 0);
  }

  const isWanted = (candidate: Candidate | null) => candidate !== null && (candidate.isNew || isWorthRecap(candidate));
  return candidates
    .filter((candidate) => isWanted(candidate) || isWanted(candidate.companion))
    .sort((a, b) => b.score - a.score || b.message.windowSeq - a.message.windowSeq);
}
