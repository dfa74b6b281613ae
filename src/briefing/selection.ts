import type { Candidate } from "./candidate.ts";
import { quoteExcerpt, quoteWhole } from "./excerpt.ts";
import type { Header } from "./header.ts";
import { Page } from "./page.ts";
import { isFiller } from "./score.ts";

/** The shares of the room that requests to the reader, and long messages, can take before the rest has had its turn. */
const SHARES = { owed: 0.8, long: 0.6 };
/** Up to this length, or half the room, a message is shown whole or not at all. */
const LONG_CHARS = 500;
/** An excerpt aims at `usual` characters or more, and is useless below `least`. */
const EXCERPT_CHARS = { usual: 200, least: 40 };
/** Cleaning shrinks real text by less than this, so longer content is not cleaned to see whether it fits. */
const SHRINKAGE = 2;
/** The page counts as full once this many messages in a row were rendered and did not fit. */
const MISSES = 100;

export interface Room {
  /** For the sections and the `[omitted]` line together. */
  chars: number;
  /** The most that the `[omitted]` line can need. */
  omittedChars: number;
}

type HeaderOf = (candidate: Candidate) => Header;

/** Fills a page from `ranked`, which is best first. */
export function select(ranked: Candidate[], room: Room, headerOf: HeaderOf): Page {
  const complete = wholePage(ranked, room.chars, headerOf);
  if (complete) return complete;
  // Where only routine recap is too much, nothing new competes: repeats are shown and long messages stay whole.
  const pressing = ranked.filter((candidate) => candidate.isNew || !isFiller(candidate));
  const start = pressing.length < ranked.length ? wholePage(pressing, room.chars, headerOf) : null;
  return new Selection(ranked, room, start ?? new Page(headerOf)).fill();
}

/** A page with all of these in full, if they fit. */
function wholePage(candidates: Candidate[], chars: number, headerOf: HeaderOf): Page | null {
  if (candidates.reduce((sum, { message }) => sum + message.content.length, 0) > chars * SHRINKAGE) return null;
  const page = new Page(headerOf);
  for (const candidate of candidates) {
    page.put(candidate, quoteWhole(candidate.message));
    if (page.length > chars * SHRINKAGE) break;
  }
  return page.length <= chars ? page : null;
}

class Selection {
  readonly #ranked: Candidate[];
  readonly #room: Room;
  readonly #page: Page;
  /** Companions can lie outside `ranked`, when recap is off. */
  readonly #paired: Set<Candidate>;
  readonly #shortened = new Set<Candidate>();
  readonly #newCount: number;
  /** The room while the `[omitted]` line may be needed. */
  readonly #chars: number;
  readonly #longChars: number;
  /** What is left of the share of long messages. */
  #longRoom: number;
  #misses = 0;

  constructor(ranked: Candidate[], room: Room, page: Page) {
    this.#ranked = ranked;
    this.#room = room;
    this.#page = page;
    this.#paired = new Set(ranked.filter(({ companion }) => companion !== null));
    this.#newCount = ranked.filter(({ isNew }) => isNew).length;
    this.#chars = room.chars - room.omittedChars;
    this.#longChars = Math.min(LONG_CHARS, this.#chars / 2);
    this.#longRoom = this.#chars * SHARES.long;
  }

  fill(): Page {
    this.#admitOwed(this.#ranked.filter((candidate) => candidate.owed && !this.#page.has(candidate)));
    this.#admitAll(this.#ranked.filter((candidate) => !isFiller(candidate)));
    this.#admitAll(this.#ranked.filter(isFiller));
    return this.#page;
  }

  #admitOwed(owed: Candidate[]): void {
    const share = this.#chars * SHARES.owed;
    // Long requests share what the short ones leave.
    let longCount = owed.filter((candidate) => this.#isLong(candidate)).length;
    const shortChars = owed.reduce((sum, each) => sum + (this.#isLong(each) ? 0 : each.message.content.length), 0);
    for (const candidate of this.#whileRoom(owed)) {
      const left = share - this.#page.length - this.#page.overheadOf(candidate);
      if (this.#isLong(candidate)) {
        const evenShare = (left - shortChars) / longCount--;
        this.#show(candidate, Math.max(evenShare, Math.min(left, EXCERPT_CHARS.usual)));
      } else if (candidate.message.content.length < left) {
        this.#admit(candidate);
      } else {
        this.#misses++;
      }
      // The first is shown even where its header takes most of the room.
      if (this.#page.length === 0) this.#show(candidate, this.#chars);
    }
  }

  #admitAll(candidates: Candidate[]): void {
    for (const candidate of this.#whileRoom(candidates)) {
      const { companion } = candidate;
      if (this.#admit(candidate) && companion && this.#paired.has(companion)) this.#admit(companion);
    }
    // What is left goes to long messages that were passed over, and then to making excerpts longer.
    for (const candidate of this.#whileRoom(candidates)) {
      if (this.#room.chars - this.#page.length < EXCERPT_CHARS.least) break;
      const deservesExcerpt = this.#isLong(candidate) || this.#page.length === 0;
      if (deservesExcerpt && !this.#page.has(candidate)) this.#show(candidate, EXCERPT_CHARS.usual);
    }
    for (const candidate of [...this.#shortened]) this.#show(candidate, this.#room.chars);
  }

  /** Whether the candidate is on the page afterwards. */
  #admit(candidate: Candidate): boolean {
    if (this.#page.has(candidate)) return true;
    if (!this.#isLong(candidate)) {
      // Most of a full window ends here, before anything is rendered.
      if (candidate.message.content.length > this.#free(candidate)) return false;
      const body = quoteWhole(candidate.message);
      const fits = body.length + this.#page.overheadOf(candidate) <= this.#free(candidate);
      if (fits) this.#put(candidate, body);
      else this.#misses++;
      return fits;
    }
    if (Math.min(this.#longRoom, this.#free(candidate)) < EXCERPT_CHARS.least) return false;
    const before = this.#page.length;
    this.#show(candidate, Math.max(this.#longRoom / 2, Math.min(EXCERPT_CHARS.usual, this.#longChars)));
    this.#longRoom -= this.#page.length - before;
    return this.#page.has(candidate);
  }

  /** Shows as much of the candidate as `allowance` and the free room permit, if that is worth showing. */
  #show(candidate: Candidate, allowance: number): void {
    const { message } = candidate;
    const chars = Math.floor(Math.min(allowance, this.#free(candidate) - this.#page.overheadOf(candidate)));
    const whole = message.content.length <= chars * SHRINKAGE ? quoteWhole(message) : null;
    if (whole !== null && whole.length <= chars) {
      this.#put(candidate, whole);
      this.#shortened.delete(candidate);
    } else if (chars >= EXCERPT_CHARS.least) {
      this.#put(candidate, quoteExcerpt(message, candidate.focus?.() ?? 0, chars));
      this.#shortened.add(candidate);
    } else {
      this.#misses++;
    }
  }

  #put(candidate: Candidate, body: string): void {
    this.#page.put(candidate, body);
    this.#misses = 0;
  }

  /** Yields candidates until the page is full. */
  *#whileRoom(candidates: Candidate[]): Generator<Candidate> {
    this.#misses = 0;
    for (const candidate of candidates) {
      if (this.#misses >= MISSES) return;
      yield candidate;
    }
  }

  /** The last new message to be shown frees the room of the `[omitted]` line. */
  #free(candidate: Candidate): number {
    const newShown = this.#page.newCount + (candidate.isNew && !this.#page.has(candidate) ? 1 : 0);
    return (newShown === this.#newCount ? this.#room.chars : this.#chars) - this.#page.length;
  }

  #isLong({ message: { content } }: Candidate): boolean {
    return content.length > this.#longChars;
  }
}
