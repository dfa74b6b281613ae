import type { WindowMessage } from "../protocol/types.ts";
import { CHANGE_CUE, LASTING_CUE } from "./matching/english.ts";
import { passagesOf } from "./matching/passages.ts";
import { type Term, termsOf } from "./matching/terms.ts";
import { clean, sliceWhole } from "./text/clean.ts";
import { quote } from "./text/quote.ts";

/** Up to this length a message makes one statement. */
const SHORT_CHARS = 500;
/** What a reader cannot guess: a name of several words, a path or an identifier, a number. */
const SPECIFIC = /(?<![\p{L}\p{N}])(?:\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)+|[\p{L}\p{N}]+(?:[._/][\p{L}\p{N}]+)+)|\p{N}{3,}/gu;

export function specificsOf(text: string): string[] {
  return text.match(SPECIFIC) ?? [];
}

/** A message with all that is worked out from it alone, each part when it is first needed. Stores keep these from turn to turn. */
export class AnalysedMessage implements WindowMessage {
  readonly windowSeq!: number;
  readonly channelId!: string;
  readonly senderId!: string;
  readonly messageType!: string;
  readonly correlationId!: string | null;
  readonly target?: string;
  readonly actorType?: string;
  readonly pinnedUntil?: string;
  readonly replaces?: number;
  readonly content!: string;
  readonly channelName!: string | null;
  readonly receivedAt!: string;
  readonly messageId?: string;
  readonly topic?: string;
  readonly occurredAt?: string;
  readonly truncated?: boolean;
  #text: string | undefined;
  #quoted: string | undefined;
  #passages: string[] | undefined;
  #passageTerms: Term[][] | undefined;
  #specifics: string[][] | undefined;
  #cues: boolean[] | undefined;
  #saysChange: boolean | undefined;
  #terms: Term[] | undefined;
  #termChars = 0;

  constructor(message: WindowMessage) {
    Object.assign(this, message);
  }

  get isShort(): boolean {
    return this.content.length <= SHORT_CHARS;
  }

  get receivedMs(): number {
    return Date.parse(this.receivedAt);
  }

  /** The content, safe to quote. */
  get text(): string {
    this.#text ??= clean(this.content).trimEnd();
    return this.#text;
  }

  get quoted(): string {
    this.#quoted ??= quote(this.text, this.truncated);
    return this.#quoted;
  }

  /** They add up to `text`. */
  get passages(): readonly string[] {
    this.#passages ??= passagesOf(this.text);
    return this.#passages;
  }

  /** The passages without the space around them, by which a repeated one is known. */
  get passageKeys(): readonly string[] {
    return this.passages.map((passage) => passage.trim());
  }

  get passageTerms(): readonly Term[][] {
    this.#passageTerms ??= this.passages.map(termsOf);
    return this.#passageTerms;
  }

  /** For each passage, its names, identifiers and numbers. */
  get specifics(): readonly string[][] {
    this.#specifics ??= this.passages.map(specificsOf);
    return this.#specifics;
  }

  /** For each passage, whether it has the words of a rule, a warning, a decision or a deadline. */
  get cues(): readonly boolean[] {
    this.#cues ??= this.passages.map((passage) => LASTING_CUE.test(passage));
    return this.#cues;
  }

  /** It is short, and has such words. */
  get saysRule(): boolean {
    return this.isShort && this.cues.includes(true);
  }

  /** It has the words of a correction or an all-clear. */
  get saysChange(): boolean {
    this.#saysChange ??= CHANGE_CUE.test(this.text);
    return this.#saysChange;
  }

  /** The terms of the first `maxChars` characters. */
  terms(maxChars: number): Term[] {
    const { content } = this;
    const chars = Math.min(maxChars, content.length);
    if (this.#terms === undefined || chars !== this.#termChars) {
      this.#terms = termsOf(chars === content.length ? this.text : clean(sliceWhole(content, 0, chars)));
      this.#termChars = chars;
    }
    return this.#terms;
  }
}

/** The memory that an `AnalysedMessage` takes beyond the message's JSON, once all its parts are worked out. */
export function analysisBytes({ content }: WindowMessage): number {
  return 400 + 10 * content.length;
}

export function analysed(message: WindowMessage): AnalysedMessage {
  return message instanceof AnalysedMessage ? message : new AnalysedMessage(message);
}
