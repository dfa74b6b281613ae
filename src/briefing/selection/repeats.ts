import { specificsOf } from "../analysis.ts";
import { endsOf } from "../embedding.ts";
import { PROMPT_CHARS } from "../matching/query.ts";
import type { Names } from "../text/label.ts";
import type { Candidate } from "./candidate.ts";

/** A shorter repeat is cheaper to quote than to explain. */
const REPEAT_CHARS = 100;
const NONE: ReadonlyMap<number, string> = new Map();

/** The text that the reader already has, from the prompt or from the page, so that none is paid for twice. */
export class Repeats {
  readonly #prompt: string;
  readonly #names: Names;
  readonly #holders = new Map<string, Candidate>();
  /** The names, identifiers and numbers that the reader has. */
  readonly specifics: Set<string>;

  constructor(prompt: string, names: Names) {
    this.#prompt = endsOf(prompt, PROMPT_CHARS);
    this.#names = names;
    this.specifics = new Set(specificsOf(this.#prompt));
  }

  /** Notes that these passages of a message, or all, are shown. They must stay, as others may then refer to them. */
  note(candidate: Candidate, places?: ReadonlySet<number>): void {
    const { passageKeys, specifics } = candidate.message;
    for (const [place, key] of passageKeys.entries()) {
      if (places?.has(place) === false || this.#holders.has(key)) continue;
      this.#holders.set(key, candidate);
      for (const specific of specifics[place] ?? []) this.specifics.add(specific);
    }
  }

  /** What to write for a whole text that `holder` or the prompt has, if either does. */
  markFor(text: string, holder: Candidate | undefined): string | null {
    return text.length < REPEAT_CHARS ? null : this.#markFor(text, holder);
  }

  /** The passages in runs that the reader has from elsewhere, each with the mark to write for its run. */
  findIn(candidate: Candidate): ReadonlyMap<number, string> {
    const { text, passageKeys } = candidate.message;
    if (text.length < REPEAT_CHARS) return NONE;
    const marks = passageKeys.map((key) => {
      const holder = this.#holders.get(key);
      return holder === candidate ? null : this.#markFor(key, holder);
    });
    return marks.some((mark) => mark !== null) ? runsIn(candidate.message.passages, marks) : NONE;
  }

  #markFor(text: string, holder: Candidate | undefined): string | null {
    if (holder) return `[… as in another message by ${this.#names.of(holder.message.senderId)}]`;
    return this.#prompt.includes(text) ? "[… as in the prompt]" : null;
  }
}

/** Only a run of some length is worth a mark. */
function runsIn(passages: readonly string[], marks: (string | null)[]): Map<number, string> {
  const repeated = new Map<number, string>();
  for (let start = 0, end = 0; start < passages.length; start = ++end) {
    while (marks[end]) end++;
    if (end === start || passages.slice(start, end).join("").length < REPEAT_CHARS) continue;
    const [mark, another] = new Set(marks.slice(start, end));
    for (; start < end; start++) repeated.set(start, mark && !another ? mark : "[… as in other text here]");
  }
  return repeated;
}
