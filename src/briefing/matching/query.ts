import type { WindowMessage } from "../../protocol/types.ts";
import type { Analysis } from "../analysis.ts";
import { clean } from "../text/clean.ts";
import { bm25, findPostings, type Posting, rarity } from "./bm25.ts";
import { ASSENT } from "./english.ts";
import { createTermsOf, partsOf, type Term, wordsOf } from "./terms.ts";

/** Of a longer prompt only the two ends are read: the request stands before or after what was pasted. */
const PROMPT_END_CHARS = 8000;
/** How much of a window is read word by word, and the least of each message. */
const READ_CHARS = { window: 500_000, message: 128 };
/** The rest is only searched for a few rare words, which a regular expression does much faster. */
const SKIM = { words: 12, holders: 4, wordChars: 6, hitsEach: 4, hitsInAll: 1000, contextChars: 100 };
const ASSENT_TERMS = new Set(createTermsOf()(ASSENT));

interface Source {
  readonly message: WindowMessage;
  readonly analysis: Analysis;
}

/** A prompt or a search, matched against a list of messages. */
export class Query {
  readonly text: string;
  readonly termsOf = createTermsOf();
  /** How many different words it has that may name a subject. */
  readonly subjectWords: number;
  /** For each message, its terms and its BM25 score. */
  readonly terms: Int32Array[];
  readonly scores: number[];
  readonly #postings: Map<Term, Posting>;

  constructor(prompt: string, sources: readonly Source[]) {
    const end = PROMPT_END_CHARS;
    this.text = clean(prompt.length > 2 * end ? `${prompt.slice(0, end)}\n${prompt.slice(-end)}` : prompt);
    const wanted = this.termsOf(this.text);
    this.subjectWords = new Set(wanted.filter((term) => term >= 0 && !ASSENT_TERMS.has(term))).size;

    const headChars = headCharsOf(sources);
    this.terms = sources.map(({ analysis }) => analysis.terms(this.termsOf, headChars));
    this.#postings = findPostings(wanted, this.terms);
    if (this.#skimTails(sources, headChars)) this.#postings = findPostings(wanted, this.terms);
    this.scores = bm25(this.#postings, this.terms);
  }

  /** It has no word to look for. */
  get isEmpty(): boolean {
    return this.#postings.size === 0;
  }

  /** What it is worth to a passage to hold this term. */
  weightOf(term: Term): number {
    const posting = this.#postings.get(term);
    return posting ? posting.weight * rarity(posting.texts.length, this.terms.length) : 0;
  }

  /** Adds the terms around rare words beyond `headChars`, and tells whether there were any. */
  #skimTails(sources: readonly Source[], headChars: number): boolean {
    const rare = Number.isFinite(headChars) ? this.#rareWords() : null;
    if (!rare) return false;
    let hitsLeft = SKIM.hitsInAll;
    for (const [index, { message }] of [...sources.entries()].reverse()) {
      const { content } = message;
      if (content.length <= headChars) continue;
      const found: string[] = [];
      rare.lastIndex = headChars - SKIM.wordChars;
      while (found.length < Math.min(SKIM.hitsEach, hitsLeft) && rare.test(content)) {
        found.push(content.slice(rare.lastIndex - SKIM.contextChars, rare.lastIndex + SKIM.contextChars));
        rare.lastIndex += SKIM.contextChars;
      }
      if (found.length === 0) continue;
      hitsLeft -= found.length;
      this.terms[index] = Int32Array.of(...(this.terms[index] ?? []), ...this.termsOf(clean(found.join("\n"))));
    }
    return hitsLeft < SKIM.hitsInAll;
  }

  /** A common word would use up a message's few hits before a rare one is reached. */
  #rareWords(): RegExp | null {
    const words = [...new Set(wordsOf(this.text).flatMap(partsOf))]
      .flatMap((word) => {
        const posting = this.#postings.get(this.termsOf(word)[0] ?? 0);
        return posting && word.length > 1 ? { word, holders: posting.texts.length } : [];
      })
      .sort((a, b) => a.holders - b.holders || b.word.length - a.word.length)
      .filter(({ holders }, _, [rarest]) => holders <= (rarest?.holders ?? 0) + SKIM.holders)
      .slice(0, SKIM.words);
    // Words are letters and digits only, so they need no escaping.
    return words.length === 0
      ? null
      : new RegExp(words.map(({ word }) => word.slice(0, SKIM.wordChars)).join("|"), "gi");
  }
}

/** How much of each message is read. A power of two seldom changes between turns, so analyses stay of use. */
function headCharsOf(sources: readonly Source[]): number {
  const fits = (chars: number) =>
    sources.reduce((sum, { message }) => sum + Math.min(chars, message.content.length), 0) <= READ_CHARS.window;
  if (fits(Number.POSITIVE_INFINITY)) return Number.POSITIVE_INFINITY;
  let chars = READ_CHARS.message;
  while (fits(2 * chars)) chars *= 2;
  return chars;
}
