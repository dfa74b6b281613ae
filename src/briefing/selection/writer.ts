import type { Relevance } from "../matching/relevance.ts";
import type { Term } from "../matching/terms.ts";
import type { Body, Page } from "../text/page.ts";
import { joinPassages, quote } from "../text/quote.ts";
import { type Candidate, isPinned, isUnread } from "./candidate.ts";
import { excerptOf } from "./excerpt.ts";
import type { Repeats } from "./repeats.ts";

/** The share of its words that must be new for an earlier message to say more than the page. */
const NEW_WORDS = 0.3;

/** Puts messages on a page, whole or in part. Each `limit` is the length that the page may reach. */
export class Writer {
  readonly page: Page;
  readonly #relevance: Relevance;
  readonly #focusOf: (candidate: Candidate) => number | undefined;
  readonly #repeats: Repeats;
  readonly #told = new Set<Term>();

  constructor(
    page: Page,
    relevance: Relevance,
    repeats: Repeats,
    focusOf: (candidate: Candidate) => number | undefined,
  ) {
    this.page = page;
    this.#relevance = relevance;
    this.#focusOf = focusOf;
    this.#repeats = repeats;
  }

  /** Enough of its words are not on the page. A window is full of lines that differ in a number. */
  saysMore(candidate: Candidate): boolean {
    const { message } = candidate;
    // "Do not deploy" has no word that "Deployed" lacks.
    if (message.saysRule || (message.isShort && message.saysChange)) return true;
    const terms = new Set(this.#termsOf(candidate));
    return [...terms].filter((term) => !this.#told.has(term)).length >= terms.size * NEW_WORDS;
  }

  isWhole(candidate: Candidate): boolean {
    const body = this.page.bodyOf(candidate);
    return body !== undefined && !body.places;
  }

  /** Shows all of these whole, or changes nothing. Only a text that is a repeat from end to end is left out. */
  writeAll(candidates: Candidate[], limit: number): boolean {
    const { page } = this;
    let chars = 0;
    for (const { message } of candidates) {
      chars += message.text.length;
      if (chars > limit) return false;
    }
    const missing = candidates.filter((each) => !this.isWhole(each));
    if (missing.length === 0) return true;

    const undo = page.checkpoint();
    const holders = new Map<string, Candidate>();
    for (const candidate of missing.sort((a, b) => Number(a.isOwn) - Number(b.isOwn) || b.index - a.index)) {
      const { text } = candidate.message;
      const mark = this.#repeats.markFor(text, holders.get(text));
      if (!mark) holders.set(text, candidate);
      page.put(candidate, mark ? { text: quote(mark), places: new Set() } : wholeBody(candidate));
    }
    page.refresh();
    if (page.length > limit) {
      undo();
      return false;
    }
    for (const candidate of holders.values()) this.#note(candidate);
    return true;
  }

  /** Shows all of a message that the reader does not have from elsewhere, if that fits. */
  write(candidate: Candidate, limit: number): boolean {
    const repeated = this.#repeats.findIn(candidate);
    if (repeated.size === 0) return this.#put(candidate, wholeBody(candidate), limit);

    const { passages } = candidate.message;
    const places = new Set([...passages.keys()].filter((place) => !repeated.has(place)));
    const needsHeader = isUnread(candidate) || isPinned(candidate) || candidate.owed;
    if (places.size === 0 && !needsHeader) return true;
    const text = quote(joinPassages(passages, places, repeated), candidate.message.truncated);
    return this.#put(candidate, { text, places }, limit);
  }

  /** Shows an excerpt, or makes it longer. */
  writeExcerpt(candidate: Candidate, limit: number): boolean {
    const { page } = this;
    const before = page.bodyOf(candidate);
    // An empty body shows what the header leaves.
    if (!before && !page.put(candidate, { text: "", places: new Set() }, limit)) return false;
    const excerpt = excerptOf(candidate.message, Math.floor(limit - page.length) + (before?.text.length ?? 0), {
      relevance: this.#relevance.ofPassages(candidate.index),
      focus: this.#focusOf(candidate),
      kept: before?.places,
      repeated: this.#repeats.findIn(candidate),
      told: this.#repeats.specifics,
    });
    const isWritten = excerpt !== null && this.#put(candidate, excerpt, limit);
    if (!isWritten && !before) page.remove(candidate);
    return isWritten;
  }

  #put(candidate: Candidate, body: Body, limit: number): boolean {
    const fits = this.page.put(candidate, body, limit);
    if (fits) this.#note(candidate, body.places);
    return fits;
  }

  #note(candidate: Candidate, places?: ReadonlySet<number>): void {
    this.#repeats.note(candidate, places);
    for (const term of this.#termsOf(candidate, places)) this.#told.add(term);
  }

  #termsOf({ index, message }: Candidate, places?: ReadonlySet<number>): Term[] {
    if (!places) return this.#relevance.query.terms[index] ?? [];
    return [...places].flatMap((place) => message.passageTerms[place] ?? []);
  }
}

function wholeBody({ message }: Candidate): Body {
  return { text: message.quoted, places: undefined };
}
