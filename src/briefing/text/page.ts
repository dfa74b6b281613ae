import { type Candidate, isPinned, isUnread } from "../selection/candidate.ts";
import { type Header, headerLine } from "./header.ts";

/** An old message that matches this well may be acted on, although it was not among the few that are recalled. */
const NOTABLE_MATCH = 0.1;

export interface Body {
  /** Quoted lines. */
  readonly text: string;
  /** The passages that it holds, if the message is shortened. */
  readonly places?: ReadonlySet<number>;
}

interface Entry {
  readonly candidate: Candidate;
  /** Entries are sorted by it within their section. */
  readonly order: number;
  readonly header: Header;
  readonly body: Body;
  readonly hasMore: boolean;
}

interface Section {
  readonly title: string;
  entries: Entry[];
}

type HeaderOf = (candidate: Candidate, isShortened: boolean, hasMore: boolean) => Header;

/** The messages chosen so far, in the order shown. It knows their exact length, although headers depend on neighbours. */
export class Page {
  /** Characters used, with a line break after every line. */
  length = 0;
  readonly #pins: Section = { title: "", entries: [] };
  readonly #earlier: Section = { title: "Earlier:\n", entries: [] };
  readonly #new: Section = { title: "New:\n", entries: [] };
  readonly #sections = [this.#pins, this.#earlier, this.#new];
  #entries = new Map<Candidate, Entry>();
  readonly #headerOf: HeaderOf;
  readonly #pinsLead: boolean;

  constructor(headerOf: HeaderOf, pinsLead: boolean) {
    this.#headerOf = headerOf;
    this.#pinsLead = pinsLead;
  }

  has(candidate: Candidate): boolean {
    return this.#entries.has(candidate);
  }

  bodyOf(candidate: Candidate): Body | undefined {
    return this.#entries.get(candidate)?.body;
  }

  /** Adds the candidate, or gives it another body, unless the page would then be longer than `limit`. */
  put(candidate: Candidate, body: Body, limit = Number.POSITIVE_INFINITY): boolean {
    const before = this.#entries.get(candidate);
    if (before) this.#remove(before);
    const hasMore = this.#hasMore(candidate);
    const header = this.#headerOf(candidate, body.places !== undefined, hasMore);
    const order = this.#sectionOf(candidate) === this.#pins ? -candidate.index : candidate.index;
    const entry = { candidate, order, header, body, hasMore };
    const fits = this.#insert(entry, limit);
    if (!fits && before) this.#insert(before, Number.POSITIVE_INFINITY);
    return fits;
  }

  remove(candidate: Candidate): void {
    const entry = this.#entries.get(candidate);
    if (entry) this.#remove(entry);
  }

  /** Gives a function that brings the page back to what it is now. */
  checkpoint(): () => void {
    const { length } = this;
    const entries = new Map(this.#entries);
    const sections = this.#sections.map((section) => ({ section, entries: [...section.entries] }));
    return () => {
      this.length = length;
      this.#entries = entries;
      for (const { section, entries } of sections) section.entries = entries;
    };
  }

  /** Takes "has written more since" from the headers of which it is no longer true. */
  refresh(): void {
    for (const { candidate, body, hasMore } of [...this.#entries.values()]) {
      if (hasMore && !this.#hasMore(candidate)) this.put(candidate, body, this.length);
    }
  }

  toString(): string {
    let text = "";
    for (const { title, entries } of this.#sections) {
      entries.forEach(({ header, body }, place) => {
        text += `${place === 0 ? title : ""}${headerLine(header, entries[place - 1]?.header)}\n${body.text}\n`;
      });
    }
    return text;
  }

  #hasMore({ isRecalled, next, match, standing }: Candidate): boolean {
    let later = isRecalled || (standing === "seen" && match >= NOTABLE_MATCH) ? next : null;
    while (later && this.#entries.has(later)) later = later.next;
    return later !== null;
  }

  #sectionOf(candidate: Candidate): Section {
    if (this.#pinsLead && isPinned(candidate)) return this.#pins;
    return isUnread(candidate) ? this.#new : this.#earlier;
  }

  #insert(entry: Entry, limit: number): boolean {
    const section = this.#sectionOf(entry.candidate);
    const place = section.entries.findLastIndex(({ order }) => order < entry.order) + 1;
    const length = this.length + costOf(entry, section, place);
    if (length > limit) return false;
    section.entries.splice(place, 0, entry);
    this.#entries.set(entry.candidate, entry);
    this.length = length;
    return true;
  }

  #remove(entry: Entry): void {
    const section = this.#sectionOf(entry.candidate);
    const place = section.entries.indexOf(entry);
    section.entries.splice(place, 1);
    this.#entries.delete(entry.candidate);
    this.length -= costOf(entry, section, place);
  }
}

/** By how much a section would grow with this entry at `place`. */
function costOf({ header, body }: Entry, { title, entries }: Section, place: number): number {
  const above = place > 0 ? entries[place - 1]?.header : undefined;
  const below = entries[place]?.header;
  const shift = below ? headerLine(below, header).length - headerLine(below, above).length : 0;
  return (entries.length === 0 ? title.length : 0) + headerLine(header, above).length + shift + body.text.length + 2;
}
