import { type Candidate, isPinned, isShort, isUnread } from "./candidate.ts";
import { fill } from "./fill.ts";
import { latestOf } from "./order.ts";
import type { Writer } from "./writer.ts";

/** Room for a statement and its correction, however small the budget. */
const LEAST_RESERVE_CHARS = 400;
/** What is new comes whole if it can, and a recap is broad rather than deep. */
const APPETITES = {
  unread: { first: 0.7, further: 0.5 },
  reserve: { first: 0.4, further: 0.4 },
  recap: { first: 0.25, further: 0.25 },
};
/** The newest message comes whole, before other news, if it takes less than this share of the room. */
const NEWEST_SHARE = 0.8;
const HEADER_CHARS = 30;

type Group = "pins" | "owed" | "own" | "others" | "news" | "waiting" | "due";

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

  const { pins, owed, own, others, news, waiting, due } = groupsOf(ranked);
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
  // The reader's own words must not be why the news is cut.
  give(
    recalled.filter((each) => !each.isOwn),
    chars / 10,
  );
  if (!writer.writeAll(news, limit(isNews))) {
    const forRecall = reserve(1 / 5) - (page.length - beforeRecall);
    const newest = latestOf(news);
    if (newest && newest.message.chars < chars * NEWEST_SHARE) writer.write(newest, limit());
    give(recalled, forRecall);
    give(outranking(news, others, limit() - page.length), chars / 5);
    give(news, chars, APPETITES.unread);
  }

  give(owed);
  give(pins.filter(isUnread));
  give(recalled, reserve(1 / 3));
  give(waiting, chars, APPETITES.unread);
  // Else the reader's own posts would count as omitted for as long as others' recap fills the room.
  give(own.filter(isUnread), reserve(1 / 10));
  give(others, chars, APPETITES.recap);
  give(pins.concat(own), chars, APPETITES.recap);
}

function isNews(each: Candidate): boolean {
  return each.standing === "new" && !each.isOwn && !isPinned(each);
}

/** Each group is best first, but for the pins, which are newest first. `due` is what `[omitted]` would count. */
function groupsOf(ranked: Candidate[]): Record<Group, Candidate[]> {
  const groups: Record<Group, Candidate[]> = {
    pins: [],
    owed: [],
    own: [],
    others: [],
    news: [],
    waiting: [],
    due: [],
  };
  for (const each of ranked) {
    if (each.owed || each.isPressing) groups.owed.push(each);
    if (isUnread(each) || isPinned(each)) groups.due.push(each);
    if (isPinned(each)) groups.pins.push(each);
    else if (each.isOwn) groups.own.push(each);
    else {
      groups.others.push(each);
      if (isUnread(each)) (each.standing === "new" ? groups.news : groups.waiting).push(each);
    }
  }
  groups.pins.sort((a, b) => b.index - a.index);
  return groups;
}

/** In a flood of news, the short earlier messages that score above the last of it for which there is room. */
function outranking(news: Candidate[], others: Candidate[], chars: number): Candidate[] {
  let left = chars;
  const last = news.filter(isShort).find(({ message }) => {
    left -= message.chars + HEADER_CHARS;
    return left < 0;
  });
  return last ? others.filter((each) => each.standing === "seen" && isShort(each) && each.score > last.score) : [];
}
