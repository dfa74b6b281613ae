import type { Relevance } from "../matching/relevance.ts";
import { type Candidate, isUnread } from "./candidate.ts";

/** Only so many of the newest long messages are compared, since each must be read to its end. */
const COMPARED = 50;

/** Long messages that are versions of one text: each shares more than half of itself with a later one. */
export class Drafts {
  readonly #newest = new Map<Candidate, Candidate>();

  constructor(all: Candidate[], relevance: Relevance) {
    const holders = new Map<string, Candidate>();
    const long = all.filter(({ message, successor }) => !message.isShort && !successor);
    for (const each of long.slice(-COMPARED).reverse()) {
      const { passageKeys, text } = each.message;
      const shared = new Map<Candidate, number>();
      for (const key of passageKeys) {
        const holder = holders.get(key);
        if (holder) shared.set(holder, (shared.get(holder) ?? 0) + key.length);
      }
      const isVersion = ([later, chars]: [Candidate, number]) =>
        2 * chars > Math.max(text.length, later.message.text.length);
      const [newest] = [...shared].find(isVersion) ?? [];
      if (newest && !standsAlone(each, newest, relevance)) this.#newest.set(each, newest);
      for (const key of passageKeys) holders.set(key, newest ?? each);
    }
  }

  /** The candidate itself, unless there is a later version. */
  newestOf(candidate: Candidate): Candidate {
    return this.#newest.get(candidate) ?? candidate;
  }

  /** The newest version that is being worked on: it is unread, or would fit into `chars` with all that came after it. */
  current(offered: Candidate[], chars: number): Candidate | undefined {
    const versioned = new Set(this.#newest.values());
    let left = chars;
    return offered.findLast((each) => {
      left -= each.message.text.length;
      return versioned.has(each) && (isUnread(each) || left >= 0);
    });
  }
}

/** A pin or a request holds as it is. So does the one report, among others of its form, that has what the prompt asks for. */
function standsAlone(earlier: Candidate, newest: Candidate, relevance: Relevance): boolean {
  const { isStrong, value } = relevance.of(earlier.index);
  return earlier.isPinned || earlier.isPressing || (isStrong && value > 2 * relevance.of(newest.index).value);
}
