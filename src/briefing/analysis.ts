import type { WindowMessage } from "../protocol/types.ts";
import { type Term, termsOf } from "./matching/terms.ts";
import { clean, sliceWhole } from "./text/clean.ts";

const PASSAGE_CHARS = 240;
/** A sentence or a line. A short one, such as a heading, joins the next; a long one is split between words. */
const PASSAGE = /.{1,40}$|.{40,240}?(?:(?<![:\n]\**)\n+|(?<!\n\s?\d)[.!?] +\n*|[。！？]|$)|.{40,240}\s|.{1,120}/gsu;
/** What a reader cannot guess: a name of several words, a path or an identifier, a number. */
const SPECIFIC = /(?<![\p{L}\p{N}])(?:\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)+|[\p{L}\p{N}]+(?:[._/][\p{L}\p{N}]+)+)|\p{N}{3,}/gu;

export function specificsOf(text: string): string[] {
  return text.match(SPECIFIC) ?? [];
}

/** All that is worked out from one message alone, each part when it is first needed. */
export class Analysis {
  /** Milliseconds since 1970. */
  readonly receivedAt: number;
  readonly #content: string;
  #text: string | undefined;
  #passages: string[] | undefined;
  #passageTerms: Term[][] | undefined;
  #specifics: string[][] | undefined;
  #terms: Term[] | undefined;
  #termChars = 0;

  constructor({ content, receivedAt }: WindowMessage) {
    this.#content = content;
    this.receivedAt = Date.parse(receivedAt);
  }

  /** The content, safe to quote. */
  get text(): string {
    this.#text ??= clean(this.#content).trimEnd();
    return this.#text;
  }

  /** They add up to `text`. */
  get passages(): readonly string[] {
    this.#passages ??= this.text.length <= PASSAGE_CHARS ? [this.text] : (this.text.match(PASSAGE) ?? []);
    return this.#passages;
  }

  get passageTerms(): readonly Term[][] {
    this.#passageTerms ??= this.passages.map((passage) => termsOf(passage));
    return this.#passageTerms;
  }

  /** For each passage, its names, identifiers and numbers. */
  get specifics(): readonly string[][] {
    this.#specifics ??= this.passages.map(specificsOf);
    return this.#specifics;
  }

  /** The terms of the first `maxChars` characters. */
  terms(maxChars: number): Term[] {
    const chars = Math.min(maxChars, this.#content.length);
    if (!this.#terms || chars !== this.#termChars) {
      this.#terms = termsOf(chars === this.#content.length ? this.text : clean(sliceWhole(this.#content, 0, chars)));
      this.#termChars = chars;
    }
    return this.#terms;
  }
}

/** Stores give the same object for a message in every turn, and its analysis goes when they let go of it. */
const analyses = new WeakMap<WindowMessage, Analysis>();

export function analysisOf(message: WindowMessage): Analysis {
  let analysis = analyses.get(message);
  if (!analysis) {
    analysis = new Analysis(message);
    analyses.set(message, analysis);
  }
  return analysis;
}
