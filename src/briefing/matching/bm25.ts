import { pairOf, type Term } from "./terms.ts";

const BM25 = { k1: 1.2, b: 0.75, maxLength: 2 };
const WEIGHTS = { exact: 1, loose: 0.3, pair: 0.5 };

/** How often each text holds a term, by the text's place. */
type Counts = Map<number, number>;

/** How well some terms match each of a list of texts. */
export interface Matches {
  holdersOf(term: Term): number;
  /** What it is worth to hold this term. */
  weightOf: (term: Term) => number;
  /** Each text's BM25, as a share of the best among the yardsticks. Where only common words match, even the best gets less than 1. */
  shares(isYardstick: (place: number) => boolean): number[];
}

/** The matches of each query, from one reading of the texts. */
export function matchesOf(queries: readonly (readonly Term[])[], texts: readonly Term[][]): Matches[] {
  const sought = queries.map(soughtFor);
  const counts = new Map(
    sought.flatMap((weights) => [...weights.keys()].map((term): [Term, Counts] => [term, new Map()])),
  );
  if (counts.size > 0) for (const [place, terms] of texts.entries()) count(terms, place, counts);
  const meanLength = texts.reduce((sum, terms) => sum + terms.length, 0) / texts.length;
  const holdersOf = (term: Term) => counts.get(term)?.size ?? 0;

  return sought.map((weights) => {
    const weightOf = (term: Term) => (weights.get(term) ?? 0) * rarity(holdersOf(term), texts.length);
    const shares = (isYardstick: (place: number) => boolean) => {
      const scores = texts.map(() => 0);
      for (const term of weights.keys()) {
        const weight = weightOf(term);
        for (const [place, times] of counts.get(term) ?? []) {
          const length = (texts[place]?.length ?? 0) / meanLength;
          scores[place] = (scores[place] ?? 0) + weight * saturated(times, length);
        }
      }
      let full = rarity(1, texts.length);
      for (const [place, score] of scores.entries()) if (score > full && isYardstick(place)) full = score;
      return scores.map((score) => Math.min(1, score / full));
    };
    return { holdersOf, weightOf, shares };
  });
}

/** Adjacent terms also count as a pair, so a phrase beats its parts. */
function soughtFor(query: readonly Term[]): Map<Term, number> {
  const weights = new Map(query.map((term) => [term, term < 0 ? WEIGHTS.loose : WEIGHTS.exact]));
  const exact = query.filter((term) => term >= 0);
  for (const [place, term] of exact.slice(1).entries()) weights.set(pairOf(exact[place] as Term, term), WEIGHTS.pair);
  return weights;
}

function count(terms: readonly Term[], place: number, counts: Map<Term, Counts>): void {
  const add = (ofTerm: Counts | undefined) => ofTerm?.set(place, (ofTerm.get(place) ?? 0) + 1);
  let previous: Term | undefined;
  for (const term of terms) {
    const isSought = add(counts.get(term));
    if (term < 0) continue;
    if (isSought && previous !== undefined) add(counts.get(pairOf(previous, term)));
    previous = term;
  }
}

function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

/** `length` is the text's, as a multiple of the mean. */
function saturated(times: number, length: number): number {
  const { k1, b, maxLength } = BM25;
  return (times * (k1 + 1)) / (times + k1 * (1 - b + b * Math.min(length, maxLength)));
}
