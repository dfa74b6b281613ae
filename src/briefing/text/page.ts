import { type Candidate, isPinned, isUnread } from "../selection/candidate.ts";
import { type Header, headerLine } from "./header.ts";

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
  readonly entries: Entry[];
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
  /** By the index of their candidates. */
  readonly #entries: (Entry | undefined)[];
  readonly #headerOf: HeaderOf;
  readonly #pinsLead: boolean;

  constructor(candidateCount: number, headerOf: HeaderOf, pinsLead: boolean) {
    this.#entries = new Array(candidateCount).fill(undefined);
    this.#headerOf = headerOf;
    this.#pinsLead = pinsLead;
  }

  has(candidate: Candidate): boolean {
    return this.#entries[candidate.index] !== undefined;
  }

  /** In the order shown. */
  candidates(): Candidate[] {
    return this.#shown().map(({ candidate }) => candidate);
  }

  bodyOf(candidate: Candidate): Body | undefined {
    return this.#entries[candidate.index]?.body;
  }

  /** Adds the candidate, or gives it another body, unless the page would then be longer than `limit`. */
  put(candidate: Candidate, body: Body, limit = Number.POSITIVE_INFINITY): boolean {
    const before = this.#entries[candidate.index];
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
    const entry = this.#entries[candidate.index];
    if (entry) this.#remove(entry);
  }

  /** Gives a function that brings the page back to what it is now. */
  checkpoint(): () => void {
    const entries = this.#shown();
    return () => {
      for (const entry of this.#shown()) this.#remove(entry);
      for (const entry of entries) this.#insert(entry, Number.POSITIVE_INFINITY);
    };
  }

  /** Takes "has written more since" from the headers of which it is no longer true. */
  refresh(): void {
    for (const { candidate, body, hasMore } of this.#shown()) {
      if (hasMore && !this.#hasMore(candidate)) this.put(candidate, body, this.length);
    }
  }

  toString(): string {
    let text = "";
    for (const { title, entries } of this.#sections) {
      let above: Header | undefined;
      for (const { header, body } of entries) {
        text += `${above ? "" : title}${headerLine(header, above)}\n${body.text}\n`;
        above = header;
      }
    }
    return text;
  }

  #shown(): Entry[] {
    return this.#pins.entries.concat(this.#earlier.entries, this.#new.entries);
  }

  #hasMore({ mayBeOutdatedBy }: Candidate): boolean {
    return mayBeOutdatedBy.some((each) => !this.has(each));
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
    this.#entries[entry.candidate.index] = entry;
    this.length = length;
    return true;
  }

  #remove(entry: Entry): void {
    const section = this.#sectionOf(entry.candidate);
    const place = section.entries.indexOf(entry);
    section.entries.splice(place, 1);
    this.#entries[entry.candidate.index] = undefined;
    this.length -= costOf(entry, section, place);
  }
}

/** By how much a section would grow with this entry at `place`. */
function costOf({ header, body }: Entry, { title, entries }: Section, place: number): number {
  const above = place > 0 ? entries[place - 1]?.header : undefined;
  const below = entries.at(place)?.header;
  const shift = below ? headerLine(below, header).length - headerLine(below, above).length : 0;
  return (entries.length === 0 ? title.length : 0) + headerLine(header, above).length + shift + body.text.length + 2;
}
