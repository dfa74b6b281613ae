import { LIMITS } from "../protocol/limits.ts";
import type { Meaning } from "../protocol/meaning.ts";
import type { WindowMessage } from "../protocol/types.ts";
import type { View } from "../protocol/view.ts";
import { isFromPerson } from "../requests/addressing.ts";
import { type Duties, dutiesOf } from "../requests/duties.ts";
import { subjectOf } from "../requests/waking.ts";
import { byIndex, type Candidate, candidatesOf, isPinned, isUnread, type Standing } from "./selection/candidate.ts";
import { type Choice, choose, type Recalled } from "./selection/choose.ts";
import { markProgress, markRequests } from "./selection/obligations.ts";
import { markRepeats, markReplaced, withdrawnBy } from "./selection/successors.ts";
import { CLOSING, OPENING } from "./text/frame.ts";
import { headerOf } from "./text/header.ts";
import { Names } from "./text/label.ts";
import {
  idleNotice,
  legendOf,
  lossNotices,
  type Notices,
  omittedNotice,
  type Told,
  teamworkNotices,
} from "./text/notices.ts";
import { Page } from "./text/page.ts";

export type { Standing };

export interface BriefingOptions {
  /** The reader's canonical id. */
  agentId: string;
  /** Milliseconds since 1970. */
  now: number;
  prompt?: string | null;
  /** Of the prompt. */
  meaning?: Meaning;
  maxChars?: number;
  recap?: boolean;
  /** The reader has `channel_read`. */
  tools?: boolean;
  /** The reader works for another session of the agent, whose requests are not its own. */
  subagent?: boolean;
  /** What the session's last turn recalled. */
  recalled?: Recalled;
  standingOf(message: WindowMessage): Standing;
  /** Whether the reader's earlier turns quoted it. By default, all that is seen was. */
  wasShown?(message: WindowMessage): boolean;
  /** For a caller that has worked them out already. */
  duties?: Duties;
  notices: Notices;
}

export interface BriefingResult extends Choice {
  text: string;
  /** Ascending, like the lists below. */
  shown: number[];
  /** Those of `shown` that only count as shown: they are unread, and a later message repeats or replaces them. */
  unquoted: number[];
  shortened: number[];
  /** Every other unread message. */
  omitted: number[];
  /** Those of `omitted` that are too important to be only counted. */
  stayNew: number[];
  /** Those of `shown` that get a receipt once the turn is confirmed. */
  received: number[];
  told: Told;
  /** The channels that the text quotes or may name. */
  channelIds: string[];
}

/** The `[omitted]` line for a part of the messages can have more digits than that for all. */
const OMITTED_SLACK = 4;

const NO_BRIEFING: BriefingResult = {
  text: "",
  shown: [],
  unquoted: [],
  shortened: [],
  omitted: [],
  stayNew: [],
  received: [],
  told: { withdrawn: 0, overlaps: 0, team: false },
  recalled: [],
  reasons: {},
  channelIds: [],
};

/** Turns all that an agent may see into the text for its prompt. */
export function briefView(view: View, options: BriefingOptions): BriefingResult {
  const { agentId, now, notices, maxChars = LIMITS.briefingChars.default, recap = true, tools = false } = options;
  if (view.channels.length === 0) return NO_BRIEFING;
  const { standingOf, wasShown = (message) => standingOf(message) === "seen" } = options;

  const candidates = candidatesOf(view, agentId, standingOf);
  const { all, unread } = candidates;
  markReplaced(candidates);
  markRepeats(candidates);
  const { duties = dutiesOf(view, agentId), subagent } = options;
  if (!subagent) markRequests(all, duties);
  const awaited = subagent ? new Set() : markProgress(all, duties, now);
  const withdrawals = withdrawnBy(recap ? [] : all, wasShown);
  // The reader would go on by the version that it holds.
  for (const correction of withdrawals.keys()) correction.isPressing = true;

  const due = all.filter((each) => isUnread(each) || (recap && isPinned(each) && !each.successor));
  const hasRule = due.some((each) => isPinned(each) && isFromPerson(each.message));
  const legend = `Your channels. ${legendOf(hasRule)} Headers skip what is unchanged.`;
  const head = [OPENING, legend, ...lossNotices(notices, now)];
  if (unread.length === 0 && !notices.overflow) head.push(idleNotice(view.messages.at(-1), now));
  const room = () => maxChars - [...head, CLOSING].join("\n").length;
  const names = new Names(maxChars);
  const recipient = { agentId, maxChars, tools, held: all.length };
  const { lines, told } = teamworkNotices(notices, recipient, names, now, room());
  head.push(...lines);
  const chars = room();
  const omittedChars = omittedNotice(due, recipient, names, chars).length + 1 + OMITTED_SLACK;

  const headerFor = (each: Candidate, isShortened: boolean, hasMore: boolean) => {
    // Without its number, the answer to a private message could not be a reply, and might go to everyone.
    const isNumbered = isShortened || (tools && each.isToReader);
    const setting = { isNumbered, offersRest: isShortened && tools, hasMore };
    return headerOf(each, { ...setting, subagent, withdraws: withdrawals.get(each) }, names, now);
  };
  const page = new Page(all.length, headerFor, recap);
  const { prompt, meaning, recalled } = options;
  const subject = prompt && subjectOf(prompt, view);
  const wishes = {
    prompt,
    subject,
    meaning,
    vectors: view.vectors,
    recap,
    recalled,
    wasShown,
    names,
    chars,
    omittedChars,
  };
  const choice = choose(page, candidates, wishes);

  const isCovered = ({ successor }: Candidate) => successor !== null && (page.has(successor) || !isUnread(successor));
  const left = due.filter((each) => !page.has(each) && !isCovered(each));
  if (left.length > 0) head.push(omittedNotice(left, recipient, names, chars - page.length));
  const unquoted = unread.filter((each) => !page.has(each) && isCovered(each));
  const shown = page.candidates().concat(unquoted).sort(byIndex);
  const omitted = left.filter(isUnread);
  const named = [...shown, ...left].map(({ message }) => message);
  return {
    ...choice,
    text: `${head.join("\n")}\n${page}${CLOSING}`,
    shown: numbersOf(shown),
    unquoted: numbersOf(unquoted),
    shortened: numbersOf(shown.filter((each) => page.bodyOf(each)?.places)),
    omitted: numbersOf(omitted),
    stayNew: numbersOf(omitted.filter((each) => isPinned(each) || each.owed || each.isPressing)),
    received: numbersOf(shown.filter((each) => awaited.has(each))),
    told,
    channelIds: [...new Set([...named, ...(notices.teams ?? [])].map(({ channelId }) => channelId))],
  };
}

function numbersOf(candidates: Candidate[]): number[] {
  return candidates.map(({ message }) => message.windowSeq);
}
