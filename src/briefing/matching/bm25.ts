import { Sieve } from "./sieve.ts";
import { pairOf, type Term } from "./terms.ts";

const BM25 = { k1: 1.2, b: 0.75, maxLength: 4 };
const WEIGHTS = { exact: 1, loose: 0.3, pair: 0.5 };
/** Only the constructor of `Matches` uses it, so one serves all. */
const sieve = new Sieve();

interface Sought {
  /** For its kind and, once the texts are read, for its rarity. */
  weight: number;
  /** How many texts hold it. */
  holders: number;
  lastHit: Hit | undefined;
}

/** A text holds a term, so many times. */
interface Hit {
  readonly sought: Sought;
  readonly text: number;
  count: number;
}

export interface Scored {
  /** The text's place in the list. */
  readonly index: number;
  score: number;
}

export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

/** Where some terms occur in a list of texts. Adjacent terms also count as a pair, so a phrase beats its parts. */
export class Matches {
  readonly #texts: readonly Term[][];
  readonly #sought = new Map<Term, Sought>();
  readonly #hits: Hit[] = [];
  /** The place of `wanted` itself among the texts, else -1. It holds every term, so it is neither read nor scored. */
  readonly #source: number;
  #termCount = 1;

  constructor(wanted: readonly Term[], texts: readonly Term[][]) {
    this.#texts = texts;
    this.#source = wanted.length > 0 ? texts.indexOf(wanted as Term[]) : -1;
    sieve.clear();
    let previous = 0;
    for (const term of wanted) {
      this.#seek(term, term < 0 ? WEIGHTS.loose : WEIGHTS.exact);
      if (term < 0) continue;
      if (previous !== 0) this.#seek(pairOf(previous, term), WEIGHTS.pair);
      previous = term;
    }
    // Apart from the scan, so that the waits for memory overlap.
    for (const terms of texts) this.#termCount += terms.length;
    for (let text = 0; text < texts.length; text++) if (text !== this.#source) this.#scan(texts[text] as Term[], text);
    for (const sought of this.#sought.values()) sought.weight *= rarity(sought.holders, texts.length);
  }

  holdersOf(term: Term): number {
    return this.#sought.get(term)?.holders ?? 0;
  }

  /** What it is worth to hold this term. One that more than `maxHolders` texts have is worth nothing. */
  weightOf(term: Term, maxHolders = this.#texts.length): number {
    const sought = this.#sought.get(term);
    return sought && sought.holders <= maxHolders ? sought.weight : 0;
  }

  /** The texts that score by BM25, in their order. */
  scored(maxHolders = this.#texts.length): Scored[] {
    const { k1, b, maxLength } = BM25;
    const texts = this.#texts;
    const meanLength = this.#termCount / texts.length;
    const scored: Scored[] = [];
    let last: Scored | undefined;
    for (const { sought, text, count } of this.#hits) {
      if (sought.holders > maxHolders) continue;
      const length = Math.min((texts[text] as Term[]).length / meanLength, maxLength);
      const score = sought.weight * ((count * (k1 + 1)) / (count + k1 * (1 - b + b * length)));
      if (last?.index === text) last.score += score;
      else {
        last = { index: text, score };
        scored.push(last);
      }
    }
    return scored;
  }

  /** The last text that holds any of the terms, else -1. */
  get lastHolder(): number {
    return Math.max(this.#hits.at(-1)?.text ?? -1, this.#source);
  }

  #seek(term: Term, weight: number): void {
    sieve.add(term);
    this.#sought.set(term, { weight, holders: this.#source < 0 ? 0 : 1, lastHit: undefined });
  }

  #scan(terms: readonly Term[], text: number): void {
    for (let index = sieve.nextIn(terms, 0); index < terms.length; index = sieve.nextIn(terms, index + 1)) {
      const term = terms[index] as Term;
      if (!this.#record(term, text) || term < 0) continue;
      let before = index - 1;
      while (before >= 0 && (terms[before] as Term) < 0) before--;
      if (before >= 0) this.#record(pairOf(terms[before] as Term, term), text);
    }
  }

  #record(term: Term, text: number): boolean {
    const sought = sieve.atMost(term) > 0 ? this.#sought.get(term) : undefined;
    if (!sought) return false;
    if (sought.lastHit?.text !== text) {
      sought.lastHit = { sought, text, count: 0 };
      sought.holders++;
      this.#hits.push(sought.lastHit);
    }
    sought.lastHit.count++;
    return true;
  }
}
