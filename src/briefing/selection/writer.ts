import type { Query } from "../matching/query.ts";
import type { Names } from "../text/label.ts";
import type { Body, Page } from "../text/page.ts";
import { joinPassages, quote } from "../text/quote.ts";
import { type Candidate, isPinned, isUnread } from "./candidate.ts";
import { excerptOf } from "./excerpt.ts";
import { Repeats } from "./repeats.ts";

/** Puts messages on a page, whole or in part. Each `limit` is the length that the page may reach. */
export class Writer {
  readonly page: Page;
  readonly #query: Query;
  readonly #repeats: Repeats;

  constructor(page: Page, query: Query, names: Names) {
    this.page = page;
    this.#query = query;
    this.#repeats = new Repeats(query.text, names);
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
    for (const candidate of holders.values()) this.#repeats.note(candidate);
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
      query: this.#query,
      focus: candidate.focus,
      kept: before?.places,
      repeated: this.#repeats.findIn(candidate),
      told: this.#repeats.specifics(),
    });
    const isWritten = excerpt !== null && this.#put(candidate, excerpt, limit);
    if (!isWritten && !before) page.remove(candidate);
    return isWritten;
  }

  #put(candidate: Candidate, body: Body, limit: number): boolean {
    const fits = this.page.put(candidate, body, limit);
    if (fits) this.#repeats.note(candidate, body.places);
    return fits;
  }
}

function wholeBody({ message }: Candidate): Body {
  return { text: message.quoted, places: undefined };
}
