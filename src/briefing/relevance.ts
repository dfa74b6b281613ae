import type { Candidate } from "./candidate.ts";
import { findMentions, type Mention } from "./mentions.ts";
import { Query } from "./query.ts";
import { markNamed } from "./senders.ts";

export const BM25 = { k1: 1.2, b: 0.5 };
/** What a match passes to the messages after and before it, at each step: a reply seldom repeats the question. */
export const SPREAD = { forward: 0.6, back: 0.35 };
/** A message is relevant by itself from this share of the best match. */
const MATCH_SHARE = 0.25;
/** Matches with this share of the best are its rivals, and more than a few of them lessen all relevance. */
const RIVALS = { share: 0.75, few: 8 };
const PASSAGE_CHARS = 120;

const rarity = (holders: number, total: number) => Math.log(1 + (total - holders + 0.5) / (holders + 0.5));

/** Sets `relevance`, `isMatch`, `isNamed` and `focus`. `channels` holds the same candidates, by channel. */
export function markRelevance(candidates: Candidate[], channels: Candidate[][], prompt: string): void {
  const query = new Query(prompt);
  markNamed(candidates, query);
  if (query.weights.length === 0) return;

  const texts = candidates.map(({ message }) => message.content);
  const found = findMentions(query, texts);
  const holders = new Uint32Array(query.weights.length);
  for (const mentions of found) for (const { term } of mentions) holders[term] = (holders[term] ?? 0) + 1;
  const weights = query.weights.map((weight, term) => weight * rarity(holders[term] ?? 0, texts.length));
  const meanChars = texts.reduce((sum, text) => sum + text.length, 1) / texts.length;

  let best = 0;
  for (const [index, candidate] of candidates.entries()) {
    const mentions = found[index] ?? [];
    if (mentions.length === 0) continue;
    const damping = BM25.k1 * (1 - BM25.b + BM25.b * Math.min(candidate.message.content.length / meanChars, 4));
    for (const { term, count } of mentions) {
      candidate.relevance += ((weights[term] ?? 0) * count * (BM25.k1 + 1)) / (count + damping);
    }
    candidate.focus = () => bestPassage(mentions, weights);
    best = Math.max(best, candidate.relevance);
  }
  if (best === 0) return;

  // Even the best match is a weak one where only common words match, or where a flood matches as well.
  const rivals = candidates.filter(({ relevance }) => relevance >= best * RIVALS.share).length;
  const full = Math.max(best, rarity(1, texts.length)) * Math.sqrt(Math.max(1, rivals / RIVALS.few));
  for (const candidate of candidates) {
    candidate.isMatch = candidate.relevance >= best * MATCH_SHARE;
    candidate.relevance /= full;
  }
  for (const channel of channels) spread(channel);
}

/** The position of the weightiest mention in the passage that holds the most weight. */
function bestPassage(mentions: Mention[], weights: number[]): number {
  const weightOf = ({ term, count }: Mention) => (weights[term] ?? 0) / count;
  let best = { first: 0, last: 0, weight: 0 };
  let first = 0;
  let weight = 0;
  for (const [last, mention] of mentions.entries()) {
    weight += weightOf(mention);
    for (let old = mentions[first]; old && mention.position - old.position > PASSAGE_CHARS; old = mentions[++first]) {
      weight -= weightOf(old);
    }
    if (weight > best.weight) best = { first, last, weight };
  }
  return mentions.slice(best.first, best.last + 1).reduce((a, b) => (weightOf(b) > weightOf(a) ? b : a)).position;
}

/** A message gains from its best neighbour, and the less the more it has of its own. */
function spread(channel: Candidate[]): void {
  let carried = 0;
  const fromBefore = channel.map(({ relevance }) => {
    const lent = carried;
    carried = Math.max(carried, relevance) * SPREAD.forward;
    return lent;
  });
  carried = 0;
  for (let index = channel.length - 1; index >= 0; index--) {
    const candidate = channel[index] as Candidate;
    const lent = Math.max(carried, fromBefore[index] ?? 0);
    carried = Math.max(carried, candidate.relevance) * SPREAD.back;
    candidate.relevance += lent * (1 - candidate.relevance);
  }
}
