import MurmurHash3 from "imurmurhash";
import deburr from "lodash.deburr";
import { stem } from "porter2";
import { IRREGULAR_FORMS, STOP_WORDS } from "./english.ts";

/**
 * The hash of a word's stem, so that a message's terms take little memory and need no dictionary.
 * A negative term is loose: it stands for every word with the same beginning.
 */
export type Term = number;

/** Longer runs are blobs, which are read in pieces. */
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]{0,63}(?:[-_][\p{L}\p{M}\p{N}]{1,64}){0,7}/gu;
/** Korean counts as unspaced, as its endings cling to the word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}`;
const SCRIPT_RUN = new RegExp(`([${UNSPACED}]+)|[^${UNSPACED}]+`, "gu");
const JOINT = /[-_]|(?<=[\p{Ll}\p{N}])(?=\p{Lu}\p{L})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
/** In other scripts a mark is a letter's equal. */
const OPTIONAL_MARKS = /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Arabic}\p{sc=Hebrew}])\p{M}+|\u0640/gu;
const HAN = /\p{sc=Han}/u;
const ASCII = /^[ -~]*$/;
const PLAIN = /^[A-Z]?[a-z\d]*$/;
/** A beginning joins the forms that an English stemmer does not know, and a short commit hash to the full one. */
const LOOSE_CHARS = { latin: 6, other: 4 };
/** Stemming is most of the work, and words recur. A longer word would keep its whole message alive in V8. */
const KNOWN = { words: 20_000, chars: 12 };
const known = new Map<string, Term[]>();

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The parts of sign-off, snake_case and camelCase. */
export function partsOf(word: string): string[] {
  return PLAIN.test(word) ? [word] : word.split(JOINT);
}

export function termsOf(text: string): Term[] {
  return termsOfWords(wordsOf(text), true);
}

/** In order. A prompt's words must not be kept, so `remember` is off for those. */
export function termsOfWords(words: readonly string[], remember: boolean): Term[] {
  const terms: Term[] = [];
  for (const word of words) {
    let ofWord = known.get(word);
    if (!ofWord) {
      ofWord = ASCII.test(word) ? termsOfCompound(word) : termsOfForeign(word);
      if (known.size >= KNOWN.words) known.clear();
      if (remember && word.length <= KNOWN.chars) known.set(word, ofWord);
    }
    terms.push(...ofWord);
  }
  return terms;
}

/** The term that two make when they stand side by side. */
export function pairOf(first: Term, second: Term): Term {
  return (Math.imul(first, 0x9e3779b1) + (second << 2)) >>> 2;
}

function termsOfForeign(word: string): Term[] {
  // One ligature can stand for eighteen letters.
  const spelt = word.normalize("NFKD").slice(0, 4 * word.length);
  const folded = spelt.replace(OPTIONAL_MARKS, "").normalize("NFC");
  const terms: Term[] = [];
  for (const [run, unspaced] of folded.matchAll(SCRIPT_RUN)) {
    terms.push(...(unspaced ? termsOfUnspaced(run) : termsOfCompound(deburr(run.replaceAll("ẞ", "SS")))));
  }
  return terms;
}

/** Pairs of characters. Only a Han character means something alone. */
function termsOfUnspaced(run: string): Term[] {
  const terms: Term[] = [];
  let previous = 0;
  for (const char of run) {
    const code = char.codePointAt(0) ?? 0;
    if (previous !== 0) terms.push(pairOf(previous, code));
    if (HAN.test(char)) terms.push(~code);
    previous = code;
  }
  return terms;
}

function termsOfCompound(word: string): Term[] {
  const parts = partsOf(word);
  if (parts.length === 1) return termsOfWord(word);
  return termsOfWord(parts.join(""))
    .slice(0, 1)
    .concat(...parts.map(termsOfWord));
}

function termsOfWord(word: string): Term[] {
  const lower = word.toLowerCase();
  if (lower === "" || STOP_WORDS.has(lower)) return [];
  const root = stem(IRREGULAR_FORMS.get(lower) ?? lower);
  const looseChars = ASCII.test(root) ? LOOSE_CHARS.latin : LOOSE_CHARS.other;
  return root.length < looseChars ? [hashOf(root)] : [hashOf(root), ~hashOf(root.slice(0, looseChars))];
}

/** Never negative, since the sign marks a loose term. */
function hashOf(text: string): Term {
  return MurmurHash3(text).result() >>> 2;
}
