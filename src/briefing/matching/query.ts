import type { AnalysedMessage } from "../analysis.ts";
import { endsOf } from "../embedding.ts";
import { clean } from "../text/clean.ts";
import { type Matches, matchesOf } from "./bm25.ts";
import { ASSENT } from "./english.ts";
import { partsOf, type Term, termsOf, termsOfWords, wordsOf } from "./terms.ts";

export const PROMPT_CHARS = 16_000;
/** How much of a window is read word by word, and the least of each message. */
const READ_CHARS = { window: 1_000_000, message: 128 };
/** The rest is only searched for a few rare words, which a regular expression does much faster. */
const SKIM = { words: 12, holders: 4, wordChars: 6, hitsEach: 4, hitsInAll: 1000, contextChars: 100 };
const ASSENT_TERMS = new Set(termsOf(ASSENT));

/** The words of a prompt or a search, matched against a list of messages. */
export class Query {
  readonly text: string;
  readonly words: readonly string[];
  /** The terms of `words`. */
  readonly wanted: readonly Term[];
  /** How many different words it has that may name a subject. */
  readonly subjectWords: number;
  /** It begins like "Yes, ..." or "Sounds good". */
  readonly isAssent: boolean;
  /** For each message. */
  readonly terms: Term[][];
  readonly matches: Matches;

  constructor(prompt: string, messages: readonly AnalysedMessage[]) {
    this.text = endsOf(prompt, PROMPT_CHARS);
    this.words = wordsOf(this.text);
    const wanted = termsOfWords(this.words, false);
    this.wanted = wanted;
    this.isAssent = ASSENT_TERMS.has(wanted[0] ?? 0);
    this.subjectWords = new Set(wanted.filter((term) => term >= 0 && !ASSENT_TERMS.has(term))).size;

    const headChars = headCharsOf(messages);
    this.terms = messages.map((message) => message.terms(headChars));
    const match = () => matchesOf([wanted], this.terms)[0] as Matches;
    this.matches = match();
    if (this.#skimTails(messages, headChars)) this.matches = match();
  }

  /** Adds the terms around rare words beyond `headChars`, and tells whether there were any. */
  #skimTails(messages: readonly AnalysedMessage[], headChars: number): boolean {
    const rare = Number.isFinite(headChars) ? this.#rareWords() : null;
    if (!rare) return false;
    let hitsLeft = SKIM.hitsInAll;
    for (const [index, { content }] of [...messages.entries()].reverse()) {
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
        return term !== undefined && word.length > 1 ? { word, holders: this.matches.holdersOf(term) } : [];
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
function headCharsOf(messages: readonly AnalysedMessage[]): number {
  const fits = (chars: number) =>
    messages.reduce((sum, { content }) => sum + Math.min(chars, content.length), 0) <= READ_CHARS.window;
  if (fits(Number.POSITIVE_INFINITY)) return Number.POSITIVE_INFINITY;
  let chars = READ_CHARS.message;
  while (fits(2 * chars)) chars *= 2;
  return chars;
}
