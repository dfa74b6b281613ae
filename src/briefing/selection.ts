import type { Candidate } from "./candidate.ts";
import { quoteExcerpt, quoteWhole } from "./excerpt.ts";
import type { Header } from "./header.ts";
import { Page } from "./page.ts";

/** The shares of the room that requests to the reader, and long messages, can take before the rest has had its turn. */
const SHARES = { owed: 0.8, long: 0.6 };
/** Up to this length, or half the room, a message is shown whole or not at all. */
const LONG_CHARS = 500;
/** An excerpt aims at `usual` characters or more, and is useless below `least`. */
const EXCERPT_CHARS = { usual: 200, least: 40 };
/** Cleaning shrinks real text by less than this, so longer content is not cleaned to see whether it fits. */
const SHRINKAGE = 2;

export interface Room {
  /** For the sections and the `[omitted]` line together. */
  chars: number;
  /** The most that the `[omitted]` line can need. */
  omittedChars: number;
}

/** Fills a page from `ranked`, which is best first. */
export function select(ranked: Candidate[], room: Room, headerOf: (candidate: Candidate) => Header): Page {
  return wholePage(ranked, room.chars, headerOf) ?? new Selection(ranked, room, headerOf).fill();
}

function wholePage(ranked: Candidate[], chars: number, headerOf: (candidate: Candidate) => Header): Page | null {
  if (ranked.reduce((sum, { message }) => sum + message.content.length, 0) > chars * SHRINKAGE) return null;
  const page = new Page(headerOf);
  for (const candidate of ranked) page.put(candidate, quoteWhole(candidate.message));
  return page.length <= chars ? page : null;
}

class Selection {
  readonly #ranked: Candidate[];
  readonly #room: Room;
  readonly #page: Page;
  readonly #allowed: Set<Candidate>;
  readonly #shortened = new Set<Candidate>();
  readonly #newCount: number;
  readonly #chars: number;
  readonly #longChars: number;
  /** What is left of the share of long messages. */
  #longRoom: number;

  constructor(ranked: Candidate[], room: Room, headerOf: (candidate: Candidate) => Header) {
    this.#ranked = ranked;
    this.#room = room;
    this.#page = new Page(headerOf);
    this.#allowed = new Set(ranked.filter(({ companion }) => companion !== null));
    this.#newCount = ranked.filter(({ isNew }) => isNew).length;
    this.#chars = room.chars - room.omittedChars;
    this.#longChars = Math.min(LONG_CHARS, this.#chars / 2);
    this.#longRoom = this.#chars * SHARES.long;
  }

  fill(): Page {
    this.#admitOwed();
    for (const candidate of this.#ranked) {
      const { companion } = candidate;
      if (this.#admit(candidate) && companion && this.#allowed.has(companion)) this.#admit(companion);
    }
    // What is left goes to long messages that were passed over, and then to making excerpts longer.
    for (const candidate of this.#ranked) {
      const deservesExcerpt = this.#isLong(candidate) || this.#page.length === 0;
      if (deservesExcerpt && candidate.isNew && !this.#has(candidate)) this.#show(candidate, EXCERPT_CHARS.usual);
    }
    for (const candidate of [...this.#shortened]) this.#show(candidate, Number.POSITIVE_INFINITY);
    return this.#page;
  }

  #admitOwed(): void {
    const owed = this.#ranked.filter((candidate) => candidate.owed);
    const share = this.#chars * SHARES.owed;
    for (const [index, candidate] of owed.entries()) {
      const left = share - this.#page.length - this.#page.overheadOf(candidate);
      const isWhole = !this.#isLong(candidate) && candidate.message.content.length < left;
      if (isWhole) this.#show(candidate, this.#chars);
      else if (index === 0 || left >= EXCERPT_CHARS.usual) {
        this.#show(
          candidate,
          Math.max(left / (owed.length - index), Math.min(left, EXCERPT_CHARS.usual), EXCERPT_CHARS.least),
        );
      }
    }
  }

  /** Whether the candidate is on the page afterwards. */
  #admit(candidate: Candidate): boolean {
    if (this.#has(candidate)) return true;
    const { message } = candidate;
    // Most of a full window ends here, before anything is rendered.
    if (Math.min(message.content.length / SHRINKAGE, EXCERPT_CHARS.least) > this.#free(candidate)) return false;

    if (!this.#isLong(candidate)) {
      if (message.content.length / SHRINKAGE > this.#free(candidate)) return false;
      const body = quoteWhole(message);
      if (body.length <= this.#longChars + LONG_CHARS) {
        if (body.length > this.#free(candidate) - this.#page.overheadOf(candidate)) return false;
        this.#page.put(candidate, body);
        return true;
      }
    }
    if (this.#longRoom < EXCERPT_CHARS.least) return false;
    const before = this.#page.length;
    this.#show(candidate, Math.max(this.#longRoom / 2, Math.min(EXCERPT_CHARS.usual, this.#longChars)));
    this.#longRoom -= this.#page.length - before;
    return this.#has(candidate);
  }

  /** Shows as much of the candidate as `allowance` and the free room permit, if that is worth showing. */
  #show(candidate: Candidate, allowance: number): void {
    const { message, focus } = candidate;
    const chars = Math.floor(Math.min(allowance, this.#free(candidate) - this.#page.overheadOf(candidate)));
    const whole = message.content.length <= chars * SHRINKAGE ? quoteWhole(message) : null;
    if (whole !== null && whole.length <= chars) {
      this.#page.put(candidate, whole);
    } else if (chars >= EXCERPT_CHARS.least) {
      this.#page.put(candidate, quoteExcerpt(message, focus, chars));
      this.#shortened.add(candidate);
    }
  }

  /** The last new message to be shown frees the room of the `[omitted]` line. */
  #free(candidate: Candidate): number {
    const newShown = this.#page.newCount + (candidate.isNew && !this.#has(candidate) ? 1 : 0);
    return (newShown === this.#newCount ? this.#room.chars : this.#chars) - this.#page.length;
  }

  #has(candidate: Candidate): boolean {
    return this.#page.bodyOf(candidate) !== undefined;
  }

  #isLong({ message }: Candidate): boolean {
    return message.content.length > this.#longChars;
  }
}
