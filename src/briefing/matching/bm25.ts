import { pairOf, type Term } from "./terms.ts";

const BM25 = { k1: 1.2, b: 0.75, maxLength: 4 };
const WEIGHTS = { exact: 1, loose: 0.3, pair: 0.5 };
const SIEVE = 4095;
/** Rules out most terms faster than a map can. */
const sieve = new Uint8Array(SIEVE + 1);

/** The texts that hold a term, by their place in the list and once for each time, and how many different ones. */
interface Posting {
  readonly weight: number;
  readonly mentions: number[];
  holders: number;
}

export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

/** Where some terms occur in a list of texts. Adjacent terms also count as a pair, so a phrase beats its parts. */
export class Matches {
  readonly #texts: readonly Term[][];
  readonly #postings = new Map<Term, Posting>();
  #termCount = 1;

  constructor(wanted: readonly Term[], texts: readonly Term[][]) {
    this.#texts = texts;
    sieve.fill(0);
    const want = (term: Term, weight: number) => this.#postings.set(term, { weight, mentions: [], holders: 0 });
    let previous = 0;
    for (const term of wanted) {
      sieve[term & SIEVE] = 1;
      want(term, term < 0 ? WEIGHTS.loose : WEIGHTS.exact);
      if (term < 0) continue;
      if (previous !== 0) want(pairOf(previous, term), WEIGHTS.pair);
      previous = term;
    }
    for (let text = 0; text < texts.length; text++) this.#scan(texts[text] as Term[], text);
  }

  holdersOf(term: Term): number {
    return this.#postings.get(term)?.holders ?? 0;
  }

  /** What it is worth to hold this term. One that more than `maxHolders` texts have is worth nothing. */
  weightOf(term: Term, maxHolders = Number.POSITIVE_INFINITY): number {
    const posting = this.#postings.get(term);
    return posting && posting.holders <= maxHolders ? posting.weight * rarity(posting.holders, this.#texts.length) : 0;
  }

  /** Each text's BM25 score. */
  scores(maxHolders?: number): Float64Array {
    const { k1, b, maxLength } = BM25;
    const texts = this.#texts;
    const meanLength = this.#termCount / texts.length;
    const scores = new Float64Array(texts.length);
    for (const [term, { mentions }] of this.#postings) {
      const weight = mentions.length > 0 ? this.weightOf(term, maxHolders) : 0;
      for (let place = 0, count = 1; weight > 0 && place < mentions.length; place++, count++) {
        const text = mentions[place] as number;
        if (mentions[place + 1] === text) continue;
        const length = Math.min((texts[text]?.length ?? 0) / meanLength, maxLength);
        scores[text] = (scores[text] ?? 0) + (weight * count * (k1 + 1)) / (count + k1 * (1 - b + b * length));
        count = 0;
      }
    }
    return scores;
  }

  #scan(terms: readonly Term[], text: number): void {
    this.#termCount += terms.length;
    for (let index = 0; index < terms.length; index++) {
      const term = terms[index] as Term;
      if (sieve[term & SIEVE] === 0 || !this.#record(term, text) || term < 0) continue;
      let before = index - 1;
      while (before >= 0 && (terms[before] as Term) < 0) before--;
      if (before < 0) continue;
      const previous = terms[before] as Term;
      if (sieve[previous & SIEVE] === 1) this.#record(pairOf(previous, term), text);
    }
  }

  #record(term: Term, text: number): boolean {
    const posting = this.#postings.get(term);
    if (!posting) return false;
    if (posting.mentions.at(-1) !== text) posting.holders++;
    posting.mentions.push(text);
    return true;
  }
}
