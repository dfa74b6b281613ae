import type { Query } from "../matching/query.ts";
import type { Names } from "../text/label.ts";
import type { Page } from "../text/page.ts";
import { joinPassages, quote } from "../text/quote.ts";
import { type Candidate, isPinned, isUnread } from "./candidate.ts";
import { excerptOf } from "./excerpt.ts";

/** A shorter repeat is cheaper to quote than to explain. */
const REPEAT_CHARS = 100;
const NONE: ReadonlyMap<number, string> = new Map();

/** Puts messages on a page, whole or in part, and remembers their passages so that none is paid for twice. */
export class Writer {
  readonly page: Page;
  readonly #query: Query;
  readonly #names: Names;
  /** The passages that are shown of each message. They only ever grow, as others may refer to them. */
  readonly #places = new Map<Candidate, ReadonlySet<number>>();
  readonly #holders = new Map<string, Candidate>();
  readonly #told = new Set<string>();

  constructor(page: Page, query: Query, names: Names) {
    this.page = page;
    this.#query = query;
    this.#names = names;
  }

  isWhole(candidate: Candidate): boolean {
    return this.page.bodyOf(candidate)?.isShortened === false;
  }

  /** Shows all of these whole, or changes nothing. Only a text that is a repeat from end to end is left out. */
  writeAll(candidates: Candidate[], limit: number): boolean {
    const undo = this.#tryAll(candidates, limit);
    if (undo)
      for (const each of candidates) if (this.isWhole(each)) this.#note(each, new Set(each.analysis.passages.keys()));
    return undo !== null;
  }

  wouldFit(candidates: Candidate[], limit: number): boolean {
    const undo = this.#tryAll(candidates, limit);
    undo?.();
    return undo !== null;
  }

  /** Shows all of a message that the reader does not have from elsewhere, if that fits. */
  write(candidate: Candidate, limit: number): boolean {
    const { analysis, message } = candidate;
    const repeated = this.#repeatedIn(candidate);
    const places = new Set([...analysis.passages.keys()].filter((place) => !repeated.has(place)));
    const addsNothing = repeated.size > 0 && places.size === 0;
    if (addsNothing && !isUnread(candidate) && !candidate.owed && !isPinned(candidate)) return false;
    const text =
      repeated.size === 0
        ? analysis.text
        : joinPassages(analysis.passages, places, (place) => asIn(repeated.get(place)));
    const fits = this.page.put(
      candidate,
      { text: quote(text, message.truncated), isShortened: repeated.size > 0 },
      limit,
    );
    if (fits) this.#note(candidate, places);
    return fits;
  }

  /** Shows an excerpt, or makes it longer. */
  writeExcerpt(candidate: Candidate, limit: number): boolean {
    const { page } = this;
    const before = page.bodyOf(candidate);
    if (!before && !page.put(candidate, { text: "", isShortened: true }, limit)) return false;
    const excerpt = excerptOf(candidate.analysis, Math.floor(limit - page.length) + (before?.text.length ?? 0), {
      query: this.#query,
      focus: candidate.focus,
      kept: this.#places.get(candidate),
      repeated: this.#repeatedIn(candidate),
      told: this.#told,
    });
    const isWritten = excerpt !== null && page.put(candidate, { text: excerpt.text, isShortened: true }, limit);
    if (isWritten) this.#note(candidate, excerpt.places);
    else if (!before) page.remove(candidate);
    return isWritten;
  }

  /** Gives a function that takes them off again, or null if they do not fit. */
  #tryAll(candidates: Candidate[], limit: number): (() => void) | null {
    const { page } = this;
    let chars = 0;
    for (const { analysis } of candidates) {
      chars += analysis.text.length;
      if (chars > limit) return null;
    }
    const undo = page.checkpoint();
    const missing = candidates.filter((each) => !this.isWhole(each));
    const firstToSay = new Map<string, Candidate>();
    for (const candidate of missing.sort((a, b) => Number(a.isOwn) - Number(b.isOwn) || b.index - a.index)) {
      const { text } = candidate.analysis;
      const source = text.length < REPEAT_CHARS ? null : this.#sourceOf(text, firstToSay.get(text));
      if (!source) firstToSay.set(text, candidate);
      page.put(candidate, {
        text: quote(source ? asIn(source) : text, candidate.message.truncated),
        isShortened: !!source,
      });
    }
    page.refresh();
    if (page.length <= limit) return undo;
    undo();
    return null;
  }

  #note(candidate: Candidate, places: ReadonlySet<number>): void {
    const { passages, specifics } = candidate.analysis;
    this.#places.set(candidate, places);
    for (const place of places) {
      const passage = passages[place]?.trim() ?? "";
      if (!this.#holders.has(passage)) this.#holders.set(passage, candidate);
      for (const specific of specifics[place] ?? []) this.#told.add(specific);
    }
  }

  #sourceOf(text: string, holder: Candidate | undefined): string | null {
    if (holder) return `another message by ${this.#names.of(holder.message.senderId)}`;
    return this.#query.text.includes(text) ? "the prompt" : null;
  }

  /** The passages in runs that the reader has from elsewhere, each with the source of its run. */
  #repeatedIn(candidate: Candidate): ReadonlyMap<number, string> {
    const { text, passages } = candidate.analysis;
    if (text.length < REPEAT_CHARS) return NONE;
    const shown = this.#places.get(candidate);
    const sources = passages.map((passage, place) =>
      shown?.has(place) ? null : this.#sourceOf(passage.trim(), this.#holders.get(passage.trim())),
    );
    const repeated = new Map<number, string>();
    let start = 0;
    for (let end = 0; end <= passages.length; end++) {
      if (sources[end]) continue;
      if (end > start && passages.slice(start, end).join("").length >= REPEAT_CHARS) {
        const [source, another] = new Set(sources.slice(start, end));
        for (; start < end; start++) repeated.set(start, another || !source ? "other text here" : source);
      }
      start = end + 1;
    }
    return repeated;
  }
}

function asIn(source: string | undefined): string {
  return `[… as in ${source}]`;
}
