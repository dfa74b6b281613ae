import { type Candidate, isUnread } from "./candidate.ts";
import type { Writer } from "./writer.ts";

/** The least room, with its header, for which an excerpt is begun. */
export const EXCERPT_CHARS = 250;
/** How much of the room that is left a long message may take. What is new comes in depth, and a recap in breadth. */
const LONG_SHARE = { unread: 0.7, seen: 1 / 6 };

/** Shows as much of a group, which is best first, as fits until the page is `limit` long. */
export function fill(writer: Writer, group: Candidate[], limit: number, isWorthRoom: (each: Candidate) => boolean) {
  const { page } = writer;
  for (const candidate of group) {
    const { message, companion } = candidate;
    const left = limit - page.length;
    // An empty page takes the beginning of anything, however small the budget.
    const mayCut = page.length === 0 || (!message.isShort && left >= EXCERPT_CHARS);
    if (page.has(candidate) || (message.text.length > left && !mayCut) || !isWorthRoom(candidate)) continue;
    const share = message.isShort ? 1 : LONG_SHARE[isUnread(candidate) ? "unread" : "seen"];
    const upTo = page.length + Math.min(left, Math.max(EXCERPT_CHARS, left * share));
    const isShown = writer.write(candidate, upTo) || (mayCut && writer.writeExcerpt(candidate, upTo));
    if (isShown && companion && !page.has(companion) && isWorthRoom(companion)) writer.write(companion, limit);
  }
  page.refresh();
}

/** Spends what is left on the excerpts among a group. */
export function lengthen(writer: Writer, group: Candidate[], limit: number): void {
  for (const candidate of group.filter((each) => writer.page.bodyOf(each)?.places)) {
    if (!writer.write(candidate, limit)) writer.writeExcerpt(candidate, limit);
  }
}
