import type { Term } from "./terms.ts";

const BM25 = { k1: 1.2, b: 0.75, maxLength: 4 };
const WEIGHTS = { exact: 1, loose: 0.3, pair: 0.5 };
const SIEVE = 4095;

/** The texts that hold a term, by their place in the list, and how often each does. */
export interface Posting {
  readonly weight: number;
  readonly texts: number[];
  readonly counts: number[];
}

const pairOf = (first: Term, second: Term) => (Math.imul(first, 31) + second) >>> 2;

/** With `pairs`, adjacent terms also make a term together, so that a phrase or a path counts for more than its scattered parts. */
export function findPostings(query: Iterable<Term>, texts: readonly Int32Array[], pairs = true): Map<Term, Posting> {
  const postings = new Map<Term, Posting>();
  // Rules out most terms faster than the map can.
  const sieve = new Uint8Array(SIEVE + 1);
  const want = (term: Term, weight: number) => postings.set(term, { weight, texts: [], counts: [] });
  let previous = 0;
  for (const term of query) {
    sieve[term & SIEVE] = 1;
    want(term, term < 0 ? WEIGHTS.loose : WEIGHTS.exact);
    if (term < 0) continue;
    if (pairs && previous !== 0) want(pairOf(previous, term), WEIGHTS.pair);
    previous = term;
  }

  const record = (term: Term, text: number) => {
    const posting = postings.get(term);
    if (!posting) return;
    const last = posting.texts.length - 1;
    if (last >= 0 && posting.texts[last] === text) posting.counts[last] = (posting.counts[last] ?? 0) + 1;
    else {
      posting.texts.push(text);
      posting.counts.push(1);
    }
  };
  texts.forEach((terms, text) => {
    for (let index = 0; index < terms.length; index++) {
      const term = terms[index] as Term;
      if (sieve[term & SIEVE] === 0) continue;
      record(term, text);
      if (!pairs || term < 0 || index === 0) continue;
      // A loose term follows its word's own.
      const before = (terms[index - 1] as Term) < 0 && index > 1 ? terms[index - 2] : terms[index - 1];
      record(pairOf(before as Term, term), text);
    }
  });
  return postings;
}

export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

export function bm25(postings: Map<Term, Posting>, texts: readonly Int32Array[]): number[] {
  const { k1, b, maxLength } = BM25;
  const meanLength = texts.reduce((sum, terms) => sum + terms.length, 1) / texts.length;
  const scores = texts.map(() => 0);
  for (const posting of postings.values()) {
    const weight = posting.weight * rarity(posting.texts.length, texts.length);
    posting.texts.forEach((text, place) => {
      const count = posting.counts[place] ?? 0;
      const length = Math.min((texts[text]?.length ?? 0) / meanLength, maxLength);
      scores[text] = (scores[text] ?? 0) + (weight * count * (k1 + 1)) / (count + k1 * (1 - b + b * length));
    });
  }
  return scores;
}
