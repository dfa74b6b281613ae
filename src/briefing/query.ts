import { IRREGULAR_FORMS } from "./english.ts";
import { isSound, scanWords, termOf } from "./words.ts";

/** Of a longer prompt only the two ends are read: the request stands before or after what was pasted. */
const PROMPT_END_CHARS = 8000;
/** Two terms are a pair when no more than a short word or some punctuation lies between them. */
const PAIR_GAP_CHARS = 5;
const PAIR_WEIGHT = 0.5;
const NONE = -1;

/** A number below 1,024 for a word's first two letters, in either case, or NONE where folding could change them. */
function openingOf(text: string, start: number, end: number): number {
  const first = text.charCodeAt(start);
  if (end - start === 1) return first > 0x7f ? first & 1023 : first & 31;
  const second = text.charCodeAt(start + 1);
  return (first | second) > 0x7f ? NONE : ((first & 31) << 5) | (second & 31);
}

/**
 * The terms of a prompt, numbered from 0. Adjacent words also make a term together, so that a phrase, a path or
 * a word of an unspaced script counts for more than its scattered parts.
 */
export class Query {
  /** How much each term counts. */
  readonly weights: number[] = [];
  /** For each term, a text that most mentions of it contain, or "". */
  readonly spellings: string[] = [];
  readonly #words = new Set<string>();
  readonly #terms = new Map<string, number>();
  readonly #pairs = new Map<number, number>();
  readonly #termsByWord = new Map<string, number>();
  /** Rules out most words before they are copied or stemmed. */
  readonly #openings = new Uint8Array(1024);

  constructor(prompt: string) {
    const end = PROMPT_END_CHARS;
    const text = prompt.length > 2 * end ? `${prompt.slice(0, end)}\n${prompt.slice(-end)}` : prompt;
    let previous = NONE;
    let previousEnd = 0;
    scanWords(text, 0, text.length, (start, end) => {
      const id = this.#addWord(text.slice(start, end));
      if (id === NONE) return;
      if (previous !== NONE && start - previousEnd <= PAIR_GAP_CHARS) this.#addPair(previous, id);
      previous = id;
      previousEnd = end;
    });
    for (const [form, word] of IRREGULAR_FORMS) {
      if (this.#terms.has(word)) this.#openings[openingOf(form, 0, form.length)] = 1;
    }
  }

  /** Whether the prompt holds this lower-case word in this very form. */
  spells(word: string): boolean {
    return this.#words.has(word);
  }

  /** Reports each term that occurs in `text` between `from` and `to`. */
  find(text: string, from: number, to: number, onTerm: (term: number, position: number) => void): void {
    let previous = NONE;
    let previousEnd = 0;
    scanWords(text, from, to, (start, end) => {
      const opening = openingOf(text, start, end);
      if (opening !== NONE && this.#openings[opening] === 0) return;
      const id = this.#lookUp(text.slice(start, end));
      if (id === NONE) return;
      onTerm(id, start);
      const isAdjacent = previous !== NONE && start - previousEnd <= PAIR_GAP_CHARS;
      const pair = isAdjacent ? this.#pairs.get(pairKey(previous, id)) : undefined;
      if (pair !== undefined) onTerm(pair, start);
      previous = id;
      previousEnd = end;
    });
  }

  #lookUp(word: string): number {
    let id = this.#termsByWord.get(word);
    if (id === undefined) {
      id = this.#terms.get(termOf(word) ?? "") ?? NONE;
      this.#termsByWord.set(word, id);
    }
    return id;
  }

  #addWord(word: string): number {
    const known = this.#termsByWord.get(word);
    if (known !== undefined) return known;
    const term = termOf(word);
    const lower = word.toLowerCase();
    // "Will" and "May" can be names.
    if (term !== null || (word !== lower && word.length > 1)) this.#words.add(lower);
    if (term === null) {
      this.#termsByWord.set(word, NONE);
      return NONE;
    }
    const id = this.#terms.get(term) ?? this.#add(isSound(word) ? 0 : 1, spellingOf(lower, term));
    this.#terms.set(term, id);
    this.#termsByWord.set(word, id);
    for (const form of [word, term]) {
      const opening = openingOf(form, 0, form.length);
      if (opening !== NONE) this.#openings[opening] = 1;
    }
    return id;
  }

  #addPair(first: number, second: number): void {
    const key = pairKey(first, second);
    if (this.#pairs.has(key)) return;
    const [a = "", b = ""] = [this.spellings[first], this.spellings[second]];
    this.#pairs.set(key, this.#add(PAIR_WEIGHT, a.length === 1 && b.length === 1 ? a + b : ""));
  }

  #add(weight: number, spelling: string): number {
    this.spellings.push(spelling);
    return this.weights.push(weight) - 1;
  }
}

function pairKey(first: number, second: number): number {
  return first * 0x20000 + second;
}

/** The beginning that a word shares with its stem, or all of it where that is too little. */
function spellingOf(lower: string, term: string): string {
  let shared = 0;
  while (shared < term.length && lower[shared] === term[shared]) shared++;
  return shared < 4 ? lower : lower.slice(0, shared);
}
