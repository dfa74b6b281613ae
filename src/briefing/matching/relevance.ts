import type { Meaning, Vectors } from "../../protocol/meaning.ts";
import type { AnalysedMessage } from "../analysis.ts";
import { passagesPerVector } from "../embedding.ts";
import type { Matches } from "./bm25.ts";
import { type Reading, readingsOf } from "./closeness.ts";
import { Query } from "./query.ts";
import type { Term } from "./terms.ts";

/** The best match by words is worth as much as a closeness of so many standard deviations. */
const WORDS = 4;
/** What a match gains for each standard deviation by which it lasts. A cue word counts as one. */
const LASTS = 0.3;
/** Among many passages one is near by chance, so each loses this much closeness for the logarithm of their number. */
const CHANCE = 0.2;
/** Either ties a message to the prompt: it is more than the nearest in a window that has nothing on the subject. */
export const STRONG = { words: 0.5, similarity: 0.2 };

export interface Match {
  /** About 1 for a good match, and more for one that lasts. */
  readonly value: number;
  /** Its share of the best match by words. */
  readonly words: number;
  readonly isStrong: boolean;
  /** What counts most in `value`. */
  readonly reason: "words" | "meaning" | "lasts";
}

export interface Asked {
  prompt?: string | null;
  /** Of the prompt. */
  meaning?: Meaning;
  vectors?: ReadonlyMap<number, Vectors>;
}

/** How much each of a list of messages bears on a prompt. Messages are known by their places in the list. */
export class Relevance {
  readonly query: Query;
  readonly meaning: Meaning | undefined;
  readonly #messages: readonly AnalysedMessage[];
  readonly #readings: Reading[][];
  readonly #matches: Match[];

  constructor(messages: readonly AnalysedMessage[], { prompt, meaning, vectors }: Asked) {
    const query = new Query(prompt ?? "", messages);
    this.query = query;
    this.meaning = meaning;
    this.#messages = messages;
    const held = messages.map(({ windowSeq }) => vectors?.get(windowSeq));
    this.#readings = meaning ? readingsOf(held, meaning) : [];
    // Beside a message that the prompt quotes, every other match would look weak.
    const shares = query.matches.shares((index) => !query.text.includes(messages[index]?.passages[0] ?? ""));
    this.#matches = shares.map((words, index) => this.#matchOf(index, words));
  }

  of(index: number): Match {
    return this.#matches[index] as Match;
  }

  /** The `value` of each passage of a message. */
  ofPassages(index: number): number[] {
    const message = this.#messages[index] as AnalysedMessage;
    const weights = passageWeights(message, this.query.matches);
    const wordsPerWeight = this.of(index).words / (Math.max(...weights) || 1);
    return weights.map((weight, passage) => {
      const { closeness = 0, lasting = 0 } = this.readingOf(index, passage) ?? {};
      const value = worthOf(weight * wordsPerWeight, closeness, lasting + Number(message.cues[passage]));
      return value * noveltyOf(message.passageTerms[passage] ?? [], this.query.matches);
    });
  }

  /** Of this passage, or else of the one that is nearest to the prompt. */
  readingOf(index: number, passage?: number): Reading | undefined {
    const readings = this.#readings[index] ?? [];
    if (passage === undefined) return readings[placeOfMost(readings.map(({ closeness }) => closeness))];
    return readings[Math.floor(passage / passagesPerVector(this.#messages[index]?.passages.length ?? 1))];
  }

  /** Lets one message stand for another, since a correction such as "Cancelled." names no subject. */
  passOn(index: number, heir: number): void {
    if (this.of(index).value > this.of(heir).value) this.#matches[heir] = this.of(index);
  }

  #matchOf(index: number, words: number): Match {
    const message = this.#messages[index] as AnalysedMessage;
    const readings = this.#readings[index] ?? [];
    const isStrong = words >= STRONG.words || readings.some(({ similarity }) => similarity >= STRONG.similarity);
    if (readings.length === 0) {
      const value = worthOf(words, 0, Number(message.saysRule));
      return { value, words, isStrong, reason: words ? "words" : "lasts" };
    }
    const step = passagesPerVector(message.cues.length);
    const luck = CHANCE * Math.log(readings.length);
    // Of a longer message, the words may lie in another passage than the one that lasts.
    const ownWords = readings.length === 1 ? words : 0;
    const values = readings.map(({ closeness, lasting }, run) => {
      const hasCue = message.cues.slice(run * step, (run + 1) * step).includes(true);
      return worthOf(ownWords, closeness - luck, lasting + Number(hasCue));
    });
    const { closeness, lasting } = readings[placeOfMost(values)] as Reading;
    const reason =
      lasting > Math.max(closeness, WORDS * words) ? "lasts" : WORDS * words > closeness ? "words" : "meaning";
    return { value: Math.max(words - ownWords, ...values), words, isStrong, reason };
  }
}

/** Much is near in meaning, so there it matters more whether it lasts than where the very words match. */
function worthOf(words: number, closeness: number, lasts: number): number {
  const gain = LASTS * lasts;
  return Math.max(0, Math.max(WORDS * words, Math.max(0, closeness) * (1 + gain)) + gain) / WORDS;
}

export function placeOfMost(values: readonly number[]): number {
  return values.indexOf(Math.max(...values));
}

/** For each passage, the weight of its terms. */
export function passageWeights(message: AnalysedMessage, matches: Matches): number[] {
  return message.passageTerms.map(
    (terms) => [...new Set(terms)].reduce((sum, term) => sum + matches.weightOf(term), 0) * noveltyOf(terms, matches),
  );
}

/** The share of a passage that goes beyond what is looked for. One that only restates it tells nothing. */
function noveltyOf(terms: readonly Term[], matches: Matches): number {
  const distinct = [...new Set(terms)];
  return (distinct.filter((term) => matches.weightOf(term) === 0).length + 1) / (distinct.length + 1);
}
