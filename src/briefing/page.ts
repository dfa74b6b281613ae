import type { Candidate } from "./candidate.ts";
import { type Header, headerLine } from "./header.ts";

interface Entry {
  readonly seq: number;
  readonly header: Header;
  body: string;
}

const TITLES = { earlier: "Earlier:", new: "New:" };

/** The messages chosen so far, in the order shown. It knows their exact length, although headers depend on neighbours. */
export class Page {
  /** Characters used, with a line break after every line. */
  length = 0;
  readonly #earlier: Entry[] = [];
  readonly #new: Entry[] = [];
  readonly #entries = new Map<Candidate, Entry>();
  readonly #headerOf: (candidate: Candidate) => Header;

  constructor(headerOf: (candidate: Candidate) => Header) {
    this.#headerOf = headerOf;
  }

  get newCount(): number {
    return this.#new.length;
  }

  has(candidate: Candidate): boolean {
    return this.#entries.has(candidate);
  }

  /** By how much the page would grow with this candidate on it, apart from the body's own length. */
  overheadOf(candidate: Candidate): number {
    const held = this.#entries.get(candidate);
    if (held) return -held.body.length;
    const section = candidate.isNew ? this.#new : this.#earlier;
    const place = placeIn(section, candidate.message.windowSeq);
    const header = this.#headerOf(candidate);
    const above = place > 0 ? section[place - 1]?.header : undefined;
    const below = section[place]?.header;
    const title = section.length === 0 ? (candidate.isNew ? TITLES.new : TITLES.earlier).length + 1 : 0;
    const shift = below ? headerLine(below, header).length - headerLine(below, above).length : 0;
    return title + headerLine(header, above).length + shift + "\n\n".length;
  }

  /** Adds the candidate, or replaces its body. */
  put(candidate: Candidate, body: string): void {
    this.length += this.overheadOf(candidate) + body.length;
    const held = this.#entries.get(candidate);
    if (held) {
      held.body = body;
      return;
    }
    const entry = { seq: candidate.message.windowSeq, header: this.#headerOf(candidate), body };
    const section = candidate.isNew ? this.#new : this.#earlier;
    section.splice(placeIn(section, entry.seq), 0, entry);
    this.#entries.set(candidate, entry);
  }

  shown(): number[] {
    return [...this.#earlier, ...this.#new].map(({ seq }) => seq);
  }

  lines(): string[] {
    return [...linesOf(TITLES.earlier, this.#earlier), ...linesOf(TITLES.new, this.#new)];
  }
}

function linesOf(title: string, section: Entry[]): string[] {
  const blocks = section.map(({ header, body }, index) => `${headerLine(header, section[index - 1]?.header)}\n${body}`);
  return blocks.length === 0 ? [] : [title, ...blocks];
}

function placeIn(section: Entry[], seq: number): number {
  let low = 0;
  let high = section.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((section[middle]?.seq ?? seq) < seq) low = middle + 1;
    else high = middle;
  }
  return low;
}
