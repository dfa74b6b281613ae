import { groupBy } from "../../requests/steps.ts";
import type { Relevance } from "../matching/relevance.ts";
import { namedSenders } from "../matching/senders.ts";
import { lentByNeighbours } from "../matching/spread.ts";
import { type Candidate, isFromHuman } from "./candidate.ts";

/** For an important kind, and for a sender that the prompt names. The reader's own kind counts that much less. */
const BOOST = 3;
/** So many places back halve the recency. */
const HALF_DEPTH = 4;

/** Best first, by (kind × recency + relevance) × sender. Of equals, the newer comes first. */
export function rank(offered: Candidate[], relevance: Relevance): Candidate[] {
  const named = namedSenders(relevance.query.words, new Set(offered.map(({ message }) => message.senderId)));
  const scored = [...groupBy(offered, ({ message }) => message.channelId).values()].flatMap((channel) => {
    const depths = depthsIn(channel);
    // A reply seldom repeats the words of its question.
    const lent = lentByNeighbours(channel.map(({ index }) => relevance.of(index).words));
    return channel.map((candidate, place) => {
      const kind = (isImportant(candidate) ? BOOST : 1) / (candidate.isOwn ? BOOST : 1);
      const recency = 1 / (1 + (depths[place] ?? 0) / HALF_DEPTH);
      const bearing = Math.max(relevance.of(candidate.index).value, lent[place] ?? 0);
      const sender = !candidate.isOwn && named.has(candidate.message.senderId) ? BOOST : 1;
      return { candidate, score: (kind * recency + bearing) * sender };
    });
  });
  scored.sort((a, b) => b.score - a.score || b.candidate.index - a.candidate.index);
  return scored.map(({ candidate }) => candidate);
}

/**
 * How many places back each message of a channel lies. Another sender takes one place, however much it wrote, so a flood
 * buries mostly itself. The important ones queue by themselves, so that chatter does not bury a failure.
 */
function depthsIn(channel: Candidate[]): number[] {
  const [important, routine] = [new Map<string, number>(), new Map<string, number>()];
  const depths = channel.toReversed().map((each) => {
    const sent = isImportant(each) ? important : routine;
    const later = sent.get(each.message.senderId) ?? 0;
    sent.set(each.message.senderId, later + 1);
    return later + sent.size - 1;
  });
  return depths.reverse();
}

function isImportant(each: Candidate): boolean {
  const { messageType } = each.message;
  return (
    each.isToReader || each.answersReader || isFromHuman(each) || messageType === "FAILURE" || messageType === "DECLINE"
  );
}
