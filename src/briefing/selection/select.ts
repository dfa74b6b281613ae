import { type Candidate, isPinned, isUnread } from "./candidate.ts";
import { fill } from "./fill.ts";
import type { Writer } from "./writer.ts";

/** Room for a statement and its correction, however small the budget. */
const LEAST_RESERVE_CHARS = 400;
/** What is new comes whole if it can, and a recap is broad rather than deep. */
const APPETITES = {
  unread: { first: 0.7, further: 0.5 },
  reserve: { first: 0.4, further: 0.4 },
  recap: { first: 0.25, further: 0.25 },
};

export interface Room {
  /** For the messages and the `[omitted]` line together. */
  chars: number;
  /** What that line needs. */
  omittedChars: number;
}

/** Gives out the room, group by group. `ranked` and `recalled` are best first. */
export function select(writer: Writer, ranked: Candidate[], recalled: Candidate[], room: Room): void {
  const { page } = writer;
  const { chars } = room;
  if (writer.writeAll(ranked, chars)) return;

  const pins = ranked.filter(isPinned).sort((a, b) => b.index - a.index);
  const owed = ranked.filter((each) => each.owed);
  const own = ranked.filter((each) => each.isOwn && !isPinned(each));
  const others = ranked.filter((each) => !each.isOwn && !isPinned(each));
  const isNews = (each: Candidate) => each.standing === "new" && !each.isOwn && !isPinned(each);
  const news = others.filter(isNews);
  const waiting = others.filter(({ standing }) => standing === "waiting");

  const due = ranked.filter((each) => isUnread(each) || isPinned(each));
  /** The `[omitted]` line needs no room once all that it would count is on the page. */
  const limit = (isComing = (_: Candidate) => false) =>
    due.every((each) => page.has(each) || isComing(each)) ? chars : chars - room.omittedChars;
  const give = (group: Candidate[], most = chars, appetite = APPETITES.reserve) => {
    if (group.length > 0) fill(writer, group, Math.min(limit(), page.length + most), appetite);
  };
  const reserve = (share: number) => Math.max(chars * share, Math.min(LEAST_RESERVE_CHARS, chars / 2));

  give(pins, chars / 3);
  give(owed, chars / 3);
  const beforeRecall = page.length;
  give(recalled, chars / 10);
  if (!writer.writeAll(news, limit(isNews))) {
    give(recalled, reserve(1 / 5) - (page.length - beforeRecall));
    give(news, chars, APPETITES.unread);
  }

  give(owed);
  give(pins.filter(isUnread));
  give(recalled, reserve(1 / 3));
  give(waiting, chars, APPETITES.unread);
  // Else the reader's own posts would count as omitted for as long as others' recap fills the room.
  give(own.filter(isUnread), reserve(1 / 10));
  give(others, chars, APPETITES.recap);
  give([...pins, ...own], chars, APPETITES.recap);
}
