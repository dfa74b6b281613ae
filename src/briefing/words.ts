import { stem } from "porter2";
import { IRREGULAR_FORMS, STOP_WORDS } from "./english.ts";

const UNKNOWN = 0;
const GAP = 1;
const LOWER = 2;
const UPPER = 3;
/** A character of a script that does not set its words apart. Korean counts, as its endings cling to the word. */
const UNSPACED = 4;

const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;
const ASCII = /^[ -~]*$/;
/** Longer runs are hashes or blobs, which their beginning identifies. */
const WORD_CHARS = 40;
/** Without a stemmer for the language, a word's beginning stands for all its forms. */
const FOREIGN_STEM_CHARS = 5;

/** The class of each UTF-16 unit, filled in on first sight. */
const classes = new Uint8Array(0x10000);

function classify(code: number): number {
  const char = String.fromCharCode(code);
  if (!/[\p{L}\p{M}\p{N}]/u.test(char)) classes[code] = GAP;
  else if (UNSPACED_SCRIPT.test(char)) classes[code] = UNSPACED;
  else classes[code] = /\p{Lu}/u.test(char) ? UPPER : LOWER;
  return classes[code];
}

function classAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  const known = classes[code] ?? UNKNOWN;
  return known === UNKNOWN ? classify(code) : known;
}

/**
 * Reports the span of each word between `from` and `to`, and allocates nothing. Paths and snake_case fall into their
 * parts, camelCase gives the whole and then its parts, and an unspaced script gives single characters.
 */
export function scanWords(text: string, from: number, to: number, onWord: (start: number, end: number) => void): void {
  let index = from;
  while (index < to) {
    const start = index++;
    const first = classAt(text, start);
    if (first === GAP) continue;
    let hasInnerCapital = false;
    for (; first !== UNSPACED && index < to; index++) {
      const next = classAt(text, index);
      if (next === UPPER) hasInnerCapital = true;
      else if (next !== LOWER) break;
    }
    onWord(start, Math.min(index, start + WORD_CHARS));
    if (hasInnerCapital && index - start <= WORD_CHARS) scanHumps(text, start, index, onWord);
  }
}

function scanHumps(text: string, from: number, to: number, onWord: (start: number, end: number) => void): void {
  let start = from;
  for (let index = from + 1; index < to; index++) {
    if (classAt(text, index) !== UPPER) continue;
    const endsAcronym = index + 2 < to && classAt(text, index + 1) === LOWER;
    if (classAt(text, index - 1) === UPPER && !endsAcronym) continue;
    onWord(start, index);
    start = index;
  }
  if (start > from) onWord(start, to);
}

/** What all forms of a word have in common, or null for a stop word. */
export function termOf(word: string): string | null {
  let plain = word.toLowerCase();
  if (!ASCII.test(plain)) {
    plain = plain.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
    if (!ASCII.test(plain)) return plain.slice(0, FOREIGN_STEM_CHARS);
  }
  return plain === "" || STOP_WORDS.has(plain) ? null : stem(IRREGULAR_FORMS.get(plain) ?? plain);
}

/** A lone kana, syllable or Thai letter is a sound rather than a word, and means something only beside the next. */
export function isSound(word: string): boolean {
  return word.length === 1 && classAt(word, 0) === UNSPACED && !/\p{sc=Han}/u.test(word);
}
