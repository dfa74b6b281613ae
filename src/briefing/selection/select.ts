import { type Candidate, isPinned, isUnread } from "./candidate.ts";
import { fill } from "./fill.ts";
import type { Writer } from "./writer.ts";

/** The most of the room that each group can take ahead of its turn. */
const RESERVES = { pins: 1 / 3, owed: 1 / 3, recalled: 0.2, recalledIfNewFits: 0.1, recalledOfRecap: 1 / 3, own: 0.1 };
/** Room for a statement and its correction, however small the budget. */
const RECALL_CHARS = 400;
/** What is new comes whole if it can, and a recap is broad rather than deep. */
const APPETITES = {
  new: { first: 0.7, further: 0.5 },
  pressing: { first: 0.4, further: 0.4 },
  recap: { first: 0.25, further: 0.25 },
};

export interface Room {
  /** For the messages and the `[omitted]` line together. */
  chars: number;
  /** What that line needs. */
  omittedChars: number;
}

/** Gives out the room, group by group. `ranked` and `recalled` are best first. */
export function select(
  writer: Writer,
  ranked: Candidate[],
  recalled: Candidate[],
  { chars, omittedChars }: Room,
): void {
  const { page } = writer;
  if (writer.writeAll(ranked, chars)) return;

  const pins = ranked.filter(isPinned).sort((a, b) => b.index - a.index);
  const owed = ranked.filter((each) => each.owed);
  const others = ranked.filter((each) => !each.isOwn && !isPinned(each));
  const own = ranked.filter((each) => each.isOwn && !isPinned(each));
  const news = others.filter(({ standing }) => standing === "new");

  const due = ranked.filter((each) => isUnread(each) || isPinned(each));
  /** The `[omitted]` line needs no room if this group holds all that is still due. */
  const limitAfter = (isInGroup: (each: Candidate) => boolean) =>
    due.every((each) => page.has(each) || isInGroup(each)) ? chars : chars - omittedChars;
  const give = (group: Candidate[], most: number, appetite = APPETITES.pressing) => {
    fill(
      writer,
      group,
      Math.min(
        limitAfter(() => false),
        page.length + most,
      ),
      appetite,
    );
    page.refresh();
  };

  give(pins, chars * RESERVES.pins);
  give(owed, chars * RESERVES.owed);
  const newLimit = limitAfter((each) => each.standing === "new" && !each.isOwn && !isPinned(each));
  const doNewsFit = writer.wouldFit(news, newLimit);
  give(
    recalled,
    doNewsFit
      ? chars * RESERVES.recalledIfNewFits
      : Math.max(chars * RESERVES.recalled, Math.min(RECALL_CHARS, chars / 2)),
  );
  if (!writer.writeAll(news, newLimit)) give(news, chars, APPETITES.new);

  give(owed, chars);
  give(pins.filter(isUnread), chars);
  give(recalled, Math.max(chars * RESERVES.recalledOfRecap, RECALL_CHARS));
  give(
    others.filter(({ standing }) => standing === "waiting"),
    chars,
    APPETITES.new,
  );
  // Else the reader's own posts would be counted as omitted for as long as others' recap fills the room.
  give(own.filter(isUnread), Math.max(chars * RESERVES.own, RECALL_CHARS));
  give(others, chars, APPETITES.recap);
  give([...pins, ...own], chars, APPETITES.recap);
}
