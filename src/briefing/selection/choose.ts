import type { WindowMessage } from "../../protocol/types.ts";
import { type Asked, Relevance } from "../matching/relevance.ts";
import type { Names } from "../text/label.ts";
import type { Page } from "../text/page.ts";
import { type Candidate, type Candidates, isNews, isPinned, isUnread } from "./candidate.ts";
import { Drafts } from "./drafts.ts";
import { EXCERPT_CHARS, fill, lengthen } from "./fill.ts";
import { keep, type Recalled, type RecallReason, recall } from "./recall.ts";
import { Repeats } from "./repeats.ts";
import { outrankingTheNews, reservedAmong } from "./reserves.ts";
import { rank } from "./score.ts";
import { subjectAmong } from "./subject.ts";
import { Writer } from "./writer.ts";

/** The share of the room for each of pins, requests, the recalled and what outranks a flood, ahead of the news. */
const RESERVE = 1 / 3;
/** The most that the recalled take without `recap`, where the host keeps every text. */
const RECALL_WITHOUT_RECAP = 1 / 5;

export type { Recalled, RecallReason };

export interface Wishes extends Asked {
  /** Matched in the place of a prompt that only points to it, such as that of a wake. `meaning` is then of this. */
  subject?: string | null;
  recap: boolean;
  /** What the session's last turn recalled. */
  recalled?: Recalled;
  /** Without `recap`, an earlier message is recalled only if this is false of it. */
  wasShown(message: WindowMessage): boolean;
  names: Names;
  /** For the messages and the `[omitted]` line together. */
  chars: number;
  /** What that line needs. */
  omittedChars: number;
}

export interface Choice {
  /** To pass to the session's next turn. */
  recalled: Recalled;
  /** Of the messages on the page, those that are there for the prompt's sake, by number. */
  reasons: Record<number, RecallReason>;
}

/** Fills the page. The table in docs/recall.md follows its steps. */
export function choose(page: Page, { all }: Candidates, wishes: Wishes): Choice {
  const { recap, chars, omittedChars, wasShown } = wishes;
  const messages = all.map(({ message }) => message);
  const relevance = new Relevance(messages, subjectAmong(all, { ...wishes, prompt: wishes.subject ?? wishes.prompt }));
  for (const { index, successor } of all) if (successor) relevance.passOn(index, successor.index);
  const drafts = new Drafts(all, relevance);

  const isOffered = (each: Candidate) => !each.successor && (recap || isUnread(each));
  const offered = all.filter(isOffered);
  const ranked = rank(offered, relevance);
  const recollections = recall(all, relevance, {
    // Without recap the session still holds what it was shown, and the rest is not for this prompt.
    kept: (recap && wishes.recalled) || [],
    standing: offered.filter((each) => each.isPinned || each.isPressing),
    strongOnly: !recap,
  });
  const mayRecall = (each: Candidate) => drafts.newestOf(each) === each && (isOffered(each) || !wasShown(each.message));
  const recalled = new Map([...recollections].filter(([each]) => mayRecall(each)));
  const repeats = new Repeats(wishes.prompt ?? "", wishes.names);
  const writer = new Writer(page, relevance, repeats, (each) => recalled.get(each)?.focus);

  const due = offered.filter((each) => isUnread(each) || each.isPinned);
  /** The `[omitted]` line needs no room once all that it would count is on the page. */
  function roomWith(coming: Candidate[]): number {
    const isComing = new Set(coming);
    return due.every((each) => page.has(each) || isComing.has(each)) ? chars : chars - omittedChars;
  }

  function isWorthRoom(each: Candidate): boolean {
    const newest = drafts.newestOf(each);
    if (newest !== each && isOffered(newest) && !writer.isWhole(newest)) return false;
    if (!isOffered(each) && !recalled.has(each)) return false;
    const mustCome = isUnread(each) || each.isPinned || each.isPressing || recalled.get(each)?.reason === "follows";
    return mustCome || writer.saysMore(each);
  }

  function give(group: Candidate[], most = chars): void {
    const cap = page.length + most;
    const limit = (coming: Candidate[] = []) => Math.min(cap, roomWith(coming));
    const isWhole = writer.writeAll(group, limit(group));
    const rest = isWhole ? group.flatMap(({ companion }) => companion ?? []) : group;
    fill(writer, rest, limit(), isWorthRoom);
    lengthen(writer, rest, limit());
  }

  const pins = offered.filter(isPinned).reverse();
  const requests = ranked.filter((each) => each.isPressing);
  const reserved = reservedAmong([...recalled.values()], recap);

  if (!recap || !writer.writeAll(ranked, chars)) {
    give(pins, chars * RESERVE);
    give(requests, chars * RESERVE);
    for (const each of [drafts.current(offered, chars), offered.findLast(isNews)]) {
      if (each && !each.message.isShort)
        writer.writeAll([each], roomWith([each]) - (reserved.length > 0 ? EXCERPT_CHARS : 0));
    }
    const forRecall = chars * (recap ? RESERVE : RECALL_WITHOUT_RECAP);
    fill(writer, reserved, Math.min(page.length + forRecall, roomWith([])), isWorthRoom);
    give(outrankingTheNews(ranked, chars - page.length), chars * RESERVE);
    give(ranked.filter(isNews));
    give([...new Set([...requests, ...ranked.filter(isUnread)])]);
    give([...ranked.filter((each) => !each.isPinned), ...pins]);
    fill(writer, ranked, roomWith([]), (each) => isOffered(each) && drafts.newestOf(each) === each);
  }
  const reasons = [...recalled.values()].filter(({ candidate }) => page.has(candidate));
  return {
    recalled: keep([...recollections.values()]),
    reasons: Object.fromEntries(reasons.map(({ candidate, reason }) => [candidate.message.windowSeq, reason])),
  };
}
