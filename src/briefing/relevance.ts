import { type Candidate, groupBy } from "./candidate.ts";
import { findMentions, type Mention } from "./mentions.ts";
import { Query } from "./query.ts";
import { scanWords, termOf } from "./words.ts";

export const BM25 = { k1: 1.2, b: 0.4 };
/** What a match passes to the messages after and before it, at each step: a reply seldom repeats the question. */
export const SPREAD = { forward: 0.5, back: 0.35 };
/** A message is relevant by itself from this share of the best match. */
const MATCH_SHARE = 0.25;
const PASSAGE_CHARS = 120;

const rarity = (holders: number, total: number) => Math.log(1 + (total - holders + 0.5) / (holders + 0.5));

/** Sets `relevance`, `isMatch`, `isNamed` and `focus`. `channels` holds the same candidates, by channel. */
export function markRelevance(candidates: Candidate[], channels: Candidate[][], prompt: string): void {
  const query = new Query(prompt);
  if (query.weights.length === 0) return;
  markNamed(candidates, query);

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
    candidate.focus = bestPassage(mentions, weights);
    best = Math.max(best, candidate.relevance);
  }
  if (best === 0) return;

  // Where only common words match, even the best match is a weak one.
  const full = Math.max(best, rarity(1, texts.length));
  for (const candidate of candidates) {
    candidate.isMatch = candidate.relevance >= best * MATCH_SHARE;
    candidate.relevance /= full;
  }
  for (const channel of channels) spread(channel);
}

/** A sender is named when the prompt holds the words that set its id apart: "finance" names `finance-agent`. */
function markNamed(candidates: Candidate[], query: Query): void {
  const senders = groupBy(candidates, (message) => message.senderId).map((sent) => {
    const id = sent[0]?.message.senderId ?? "";
    const terms = new Set<string | null>();
    scanWords(id, 0, id.length, (start, end) => terms.add(termOf(id.slice(start, end))));
    terms.delete(null);
    return { sent, terms: [...terms] as string[] };
  });
  const sharers = new Map<string, number>();
  for (const { terms } of senders) for (const term of terms) sharers.set(term, (sharers.get(term) ?? 0) + 1);

  for (const { sent, terms } of senders) {
    let balance = 0;
    for (const term of terms) balance += (query.has(term) ? 1 : -1) / (sharers.get(term) ?? 1);
    if (terms.length > 0 && balance >= 0) for (const candidate of sent) candidate.isNamed = true;
  }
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

/** Each message gains from its best neighbour, but never enough to outrank it on that alone. */
function spread(channel: Candidate[]): void {
  const own = channel.map(({ relevance }) => relevance);
  const fromBefore = own.slice();
  let carried = 0;
  for (const [index, relevance] of own.entries()) {
    fromBefore[index] = carried;
    carried = Math.max(carried, relevance) * SPREAD.forward;
  }
  carried = 0;
  for (let index = channel.length - 1; index >= 0; index--) {
    const candidate = channel[index] as Candidate;
    const lent = Math.max(carried, fromBefore[index] ?? 0);
    carried = Math.max(carried, candidate.relevance) * SPREAD.back;
    candidate.relevance += lent * (1 - candidate.relevance);
  }
}
