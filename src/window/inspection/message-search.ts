import { setImmediate } from "node:timers/promises";
import { type Term, termsOf } from "../../briefing/matching/terms.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import { folded } from "./spelling.ts";

const NUMBER = /^#(\d{1,15})$/;
const PUNCTUATION = /[\p{P}\s>]+/gu;
/** After reading this much, a search lets other callers in. */
const CHARS_AT_ONCE = 100_000;

interface Word {
  /** For `#12`. */
  number: RegExp | undefined;
  letters: string;
  terms: Term[];
}

/**
 * An operator's search: a text matches if it holds every word. A word is held in any form that a briefing would match,
 * and also as a part of another, so that a common word or a half-typed one finds something.
 */
export class MessageSearch {
  /** The number, if the search is nothing else. */
  readonly sought: number | null;
  readonly #words: Word[];

  constructor(search = "") {
    this.#words = [...new Set(search.match(/\S+/g))].map(wordOf).filter(({ letters }) => letters !== "");
    const digits = NUMBER.exec(search.trim())?.[1];
    this.sought = digits === undefined ? null : Number(digits);
  }

  get isEmpty(): boolean {
    return this.#words.length === 0;
  }

  readonly matches = (text: string): boolean => {
    const letters = lettersOf(text);
    let terms: Set<Term> | undefined;
    const hasTerm = (term: Term) => {
      terms ??= new Set(termsOf(text));
      return terms.has(term);
    };
    return this.#words.every(
      (word) =>
        word.number?.test(text) ??
        (letters.includes(word.letters) || (word.terms.length > 0 && word.terms.every(hasTerm))),
    );
  };

  async filter<Row extends { message: WindowMessage }>(rows: Row[]): Promise<Row[]> {
    if (this.isEmpty) return rows;
    const found: Row[] = [];
    let chars = 0;
    for (const row of rows) {
      const text = textOf(row.message);
      if (this.matches(text)) found.push(row);
      chars += text.length;
      if (chars > CHARS_AT_ONCE) chars = await setImmediate(0);
    }
    return found;
  }
}

function wordOf(typed: string): Word {
  return {
    number: NUMBER.test(typed) ? new RegExp(`${typed}(?!\\d)`) : undefined,
    letters: lettersOf(typed),
    // A loose term stands for every word with the same beginning, which a briefing only weighs.
    terms: termsOf(typed).filter((term) => term >= 0),
  };
}

/** Makes `don't` and `Don’t` alike, and `[budget]` and `budget`. */
function lettersOf(text: string): string {
  return folded(text).replace(PUNCTUATION, " ").trim();
}

function textOf(message: WindowMessage): string {
  const { windowSeq, content, senderId, messageType, channelName, channelId, target, topic, correlationId } = message;
  return [`#${windowSeq}`, content, senderId, messageType, channelName, channelId, target, topic, correlationId].join(
    "\n",
  );
}
