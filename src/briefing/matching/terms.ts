import MurmurHash3 from "imurmurhash";
import deburr from "lodash.deburr";
import { stem } from "porter2";
import { IRREGULAR_FORMS, STOP_WORDS } from "./english.ts";

/**
 * The hash of a word's stem, so that a message's terms take little memory and need no dictionary.
 * A negative term is loose: it stands for every word with the same beginning.
 */
export type Term = number;
export type TermsOf = (text: string) => Int32Array;

/** Longer runs are blobs, which are read in pieces. */
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]{0,63}(?:[-_][\p{L}\p{M}\p{N}]{1,64}){0,7}/gu;
/** Korean counts as unspaced, as its endings cling to the word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}`;
const SCRIPT_RUN = new RegExp(`([${UNSPACED}]+)|[^${UNSPACED}]+`, "gu");
const JOINT = /[-_]|(?<=[\p{Ll}\p{N}])(?=\p{Lu}\p{L})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
/** In other scripts a mark is a letter's equal. */
const OPTIONAL_MARKS = /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Arabic}\p{sc=Hebrew}])\p{M}+|\u0640/gu;
const ASCII = /^[ -~]*$/;
const PLAIN = /^[A-Z]?[a-z\d]*$/;
/** A beginning joins the forms that an English stemmer does not know, and a short commit hash to the full one. */
const LOOSE_CHARS = { latin: 6, other: 5 };

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The parts of sign-off, snake_case and camelCase. */
export function partsOf(word: string): string[] {
  return PLAIN.test(word) ? [word] : word.split(JOINT);
}

/** Gives the terms of a text, in order. It remembers each word, so it should not outlive one briefing. */
export function createTermsOf(): TermsOf {
  const known = new Map<string, Term[]>();
  return (text) => {
    const terms: Term[] = [];
    for (const word of wordsOf(text)) {
      let ofWord = known.get(word);
      if (!ofWord) {
        ofWord = ASCII.test(word) ? termsOfCompound(word) : termsOfForeign(word);
        known.set(word, ofWord);
      }
      for (const term of ofWord) terms.push(term);
    }
    return new Int32Array(terms);
  };
}

function termsOfForeign(word: string): Term[] {
  const folded = word.normalize("NFKD").replace(OPTIONAL_MARKS, "").normalize("NFC");
  return [...folded.matchAll(SCRIPT_RUN)].flatMap(([run, unspaced]) =>
    unspaced ? termsOfUnspaced([...run]) : termsOfCompound(deburr(run)),
  );
}

/** Pairs of characters. Only a Han character means something alone. */
function termsOfUnspaced(chars: string[]): Term[] {
  return chars.flatMap((char, index) => [
    ...(/\p{sc=Han}/u.test(char) ? [~hash(char)] : []),
    ...(index > 0 ? [hash(chars[index - 1] + char)] : []),
  ]);
}

function termsOfCompound(word: string): Term[] {
  const parts = partsOf(word);
  if (parts.length === 1) return termsOfWord(word);
  return [...termsOfWord(parts.join("")).slice(0, 1), ...parts.flatMap(termsOfWord)];
}

function termsOfWord(word: string): Term[] {
  const lower = word.toLowerCase();
  if (lower === "" || STOP_WORDS.has(lower)) return [];
  const root = stem(IRREGULAR_FORMS.get(lower) ?? lower);
  const looseChars = ASCII.test(root) ? LOOSE_CHARS.latin : LOOSE_CHARS.other;
  return root.length < looseChars ? [hash(root)] : [hash(root), ~hash(root.slice(0, looseChars))];
}

/** Thirty bits, which V8 holds without boxing. */
function hash(text: string): Term {
  return MurmurHash3(text).result() >>> 2;
}
