import { crc32 } from "node:zlib";
import type { WindowMessage } from "../protocol/types.ts";
import { passagesOf } from "./matching/passages.ts";
import { type Term, termsOf } from "./matching/terms.ts";
import { clean, sliceWhole } from "./text/clean.ts";
import { quote } from "./text/quote.ts";

/** What a reader cannot guess: a name of several words, a path or an identifier, a number. */
const SPECIFIC = /(?<![\p{L}\p{N}])(?:\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)+|[\p{L}\p{N}]+(?:[._/][\p{L}\p{N}]+)+)|\p{N}{3,}/gu;

export function specificsOf(text: string): string[] {
  return text.match(SPECIFIC) ?? [];
}

/**
 * A message with all that is worked out from it alone, each part when it is first needed. Stores keep these from turn to turn.
 * It is one object because a turn looks at every message, and spends much of that time waiting for memory.
 */
export class AnalysedMessage implements WindowMessage {
  readonly #chars: number;
  readonly #isFromHuman: boolean;
  readonly #isRemark: boolean;
  #contentKey: number | undefined;
  #terms: Term[] | undefined;
  #termChars = 0;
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
  #receivedMs: number | undefined;
  #text: string | undefined;
  #quoted: string | undefined;
  #passages: string[] | undefined;
  #passageKeys: readonly string[] | undefined;
  #passageTerms: Term[][] | undefined;
  #specifics: string[][] | undefined;

  constructor(message: WindowMessage) {
    Object.assign(this, message);
    this.#chars = message.content.length;
    this.#isFromHuman = message.actorType?.toUpperCase() === "HUMAN";
    const { messageType, correlationId, pinnedUntil, replaces } = message;
    this.#isRemark = messageType === "STATUS" && correlationId === null && (pinnedUntil ?? replaces) === undefined;
  }

  /** A STATUS that is not pinned and has no tie to another message. */
  get isRemark(): boolean {
    return this.#isRemark;
  }

  get isFromHuman(): boolean {
    return this.#isFromHuman;
  }

  /** The length of its content. */
  get chars(): number {
    return this.#chars;
  }

  /** The same for equal contents, and seldom for others. Thirty bits, like a term. */
  get contentKey(): number {
    this.#contentKey ??= crc32(this.content) >>> 2;
    return this.#contentKey;
  }

  get receivedMs(): number {
    this.#receivedMs ??= Date.parse(this.receivedAt);
    return this.#receivedMs;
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
    if (this.#passageKeys) return this.#passageKeys;
    const { passages } = this;
    const isTrim = passages.every((passage) => passage === passage.trim());
    this.#passageKeys = isTrim ? passages : Array.from(passages, (passage) => passage.trim());
    return this.#passageKeys;
  }

  get passageTerms(): readonly Term[][] {
    this.#passageTerms ??= Array.from(this.passages, termsOf);
    return this.#passageTerms;
  }

  /** For each passage, its names, identifiers and numbers. */
  get specifics(): readonly string[][] {
    this.#specifics ??= Array.from(this.passages, specificsOf);
    return this.#specifics;
  }

  /** The terms of the first `maxChars` characters. */
  terms(maxChars: number): Term[] {
    const chars = Math.min(maxChars, this.#chars);
    if (this.#terms === undefined || chars !== this.#termChars) {
      this.#terms = termsOf(chars === this.#chars ? this.text : clean(sliceWhole(this.content, 0, chars)));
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
