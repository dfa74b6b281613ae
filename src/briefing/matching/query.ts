import type { AnalysedMessage } from "../analysis.ts";
import { clean } from "../text/clean.ts";
import { Matches, type Scored } from "./bm25.ts";
import { ASSENT } from "./english.ts";
import { partsOf, type Term, termsOf, termsOfWords, wordsOf } from "./terms.ts";

/** Of a longer prompt only the two ends are read: the request stands before or after what was pasted. */
const PROMPT_END_CHARS = 8000;
/** How much of a window is read word by word, and the least of each message. */
const READ_CHARS = { window: 500_000, message: 128 };
/** The rest is only searched for a few rare words, which a regular expression does much faster. */
const SKIM = { words: 12, holders: 4, wordChars: 6, hitsEach: 4, hitsInAll: 1000, contextChars: 100 };
const ASSENT_TERMS = new Set(termsOf(ASSENT));

interface Source {
  readonly message: AnalysedMessage;
}

/** A prompt or a search, matched against a list of messages. */
export class Query {
  readonly text: string;
  readonly words: readonly string[];
  /** It has no word to look for. */
  readonly isEmpty: boolean;
  /** How many different words it has that may name a subject. */
  readonly subjectWords: number;
  /** It begins like "Yes, ..." or "Sounds good". */
  readonly isAssent: boolean;
  /** For each message. */
  readonly terms: Term[][] = [];
  /** The messages that match, oldest first. */
  readonly scored: Scored[];
  #matches: Matches;

  constructor(prompt: string, sources: readonly Source[]) {
    const end = PROMPT_END_CHARS;
    this.text = clean(prompt.length > 2 * end ? `${prompt.slice(0, end)}\n${prompt.slice(-end)}` : prompt);
    this.words = wordsOf(this.text);
    const wanted = termsOfWords(this.words, false);
    this.isEmpty = wanted.length === 0;
    this.isAssent = ASSENT_TERMS.has(wanted[0] ?? 0);
    this.subjectWords = new Set(wanted.filter((term) => term >= 0 && !ASSENT_TERMS.has(term))).size;

    const headChars = headCharsOf(sources);
    for (const { message } of sources) this.terms.push(message.terms(headChars));
    this.#matches = new Matches(wanted, this.terms);
    if (this.#skimTails(sources, headChars)) this.#matches = new Matches(wanted, this.terms);
    this.scored = this.#matches.scored();
  }

  /** What it is worth to a passage to hold this term. */
  readonly weightOf = (term: Term): number => this.#matches.weightOf(term);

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
      this.terms[index] = (this.terms[index] ?? []).concat(termsOf(clean(found.join("\n"))));
    }
    return hitsLeft < SKIM.hitsInAll;
  }

  /** A common word would use up a message's few hits before a rare one is reached. */
  #rareWords(): RegExp | null {
    const words = [...new Set(this.words.flatMap(partsOf))]
      .flatMap((word) => {
        const [term] = termsOfWords(wordsOf(word), false);
        return term !== undefined && word.length > 1 ? { word, holders: this.#matches.holdersOf(term) } : [];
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
    sources.reduce((sum, { message }) => sum + Math.min(chars, message.chars), 0) <= READ_CHARS.window;
  if (fits(Number.POSITIVE_INFINITY)) return Number.POSITIVE_INFINITY;
  let chars = READ_CHARS.message;
  while (fits(2 * chars)) chars *= 2;
  return chars;
}
