import { type BriefingResult, briefView } from "../briefing/brief.ts";
import { teamsOf } from "../briefing/text/team.ts";
import type { Lineage } from "../protocol/cursor.ts";
import type { Meaning } from "../protocol/meaning.ts";
import type { Turn, TurnRequest, WindowMessage } from "../protocol/types.ts";
import type { View } from "../protocol/view.ts";
import { type Duties, dutiesOf } from "../requests/duties.ts";
import { isOpen, progressOf } from "../requests/requests.ts";
import type { Position } from "./position.ts";
import { Reading } from "./reading.ts";
import { resume, type Session, sessionKeyOf, withTurn } from "./session.ts";
import { keepKeys, overlapKey, overlapsIn, teamKeys } from "./teamwork.ts";

const NO_TURN: Turn = Object.freeze({ turnId: null, text: "", shown: [], omitted: 0 });

interface TurnInput {
  /** Canonical, like the request's `session`. */
  agentId: string;
  request: TurnRequest;
  /** Already narrowed to the request's `channelIds`. */
  view: View;
  lineage: Lineage;
  /** When the history began, if that was so lately that messages from before would still be held. */
  startedAt?: number;
  stored: Session | undefined;
  /** Of the request's prompt. */
  meaning?: Meaning;
  /** Milliseconds since 1970. */
  now: number;
  /** Random hex digits, which tell a session or a turn from a forgotten one of the same name or number. */
  nonce: string;
}

interface TurnOutcome {
  turn: Turn;
  /** To be stored before the turn is handed out. Undefined if there is nothing to store. */
  session: Session | undefined;
  /** Undefined where the answer is empty. */
  briefing: BriefingResult | undefined;
}

/** One turn of one session. It changes nothing, so dropping the outcome's session makes it a preview. */
export function takeTurn(input: TurnInput): TurnOutcome {
  const { agentId, request, view, lineage, startedAt, stored, meaning, now, nonce } = input;
  const { prompt, maxChars, recap = true, tools, quiet, fresh, subagent, channelIds } = request;
  const newId = () => `${sessionKeyOf(agentId, request.session)}-${nonce}`;
  const session = resume(stored, request, lineage, view.currentWindowSeq, newId);
  const { position, recalled } = session;
  // Saving a session marks it as used.
  const isUsed = stored && (fresh || view.channels.length > 0);
  const silence = { turn: NO_TURN, session: isUsed ? session : undefined, briefing: undefined };
  if (view.channels.length === 0) return silence;

  const reading = new Reading(agentId, view, position, now);
  const duties = dutiesOf(view, agentId);
  const teams = teamsOf(view, Boolean(channelIds));
  const hasTeamLine = tools && !subagent;
  const team = hasTeamLine ? teamKeys(teams) : [];
  const hasJoined = !recap && team.some((key) => !position.team?.includes(key));
  const overlaps = overlapsIn(view, teams, now);
  const toldOverlaps = new Set(position.overlaps);
  const overdue = subagent ? [] : overdueIn(duties, now);
  const toldOverdue = new Set(position.overdue);
  const reminders = new Set(recap ? [] : overdue.filter((number) => !toldOverdue.has(number)));
  const notices = {
    restart: position.owed === "restart",
    startedAt: position.owed === "start" ? startedAt : undefined,
    gap: reading.hasGap(lineage.epoch),
    ...reading.losses(),
    withdrawn: recap ? [] : reading.withdrawn(),
    overlaps: overlaps.filter((each) => !toldOverlaps.has(overlapKey(each))),
  };

  const isNews = (message: WindowMessage) => reading.standingOf(message) !== "seen" && !duties.agent.wrote(message);
  const hasNotice = hasJoined || Object.values(notices).some((each) => (Array.isArray(each) ? each.length > 0 : each));
  const isDue = !quiet || hasNotice || reminders.size > 0 || view.messages.some(isNews);
  const mayRecall = !recap && prompt && reading.hasSkipped;
  if (!isDue && !mayRecall) return silence;

  const briefing = briefView(view, {
    agentId,
    now,
    prompt,
    meaning,
    maxChars,
    recap,
    tools,
    recalled,
    duties,
    subagent,
    standingOf: (message) => (reminders.has(message.windowSeq) ? "new" : reading.standingOf(message)),
    wasShown: reading.wasShown,
    notices: { ...notices, teams: hasTeamLine && (recap || hasJoined) ? teams : [] },
  });
  const shown = new Set(briefing.shown);
  const isRecalled = (message: WindowMessage) => shown.has(message.windowSeq) && reading.standingOf(message) === "seen";
  if (!isDue && !view.messages.some(isRecalled)) return silence;

  const untoldOverlaps = new Set(notices.overlaps.slice(briefing.told.overlaps));
  const reached: Position = {
    cursor: { since: view.currentWindowSeq, epoch: lineage.epoch },
    channels: reading.channelsAfter(briefing, recap, Boolean(channelIds)),
    gapAt: view.gapAt,
    team: briefing.told.team ? keepKeys(position.team, team) : position.team,
    overlaps: keepKeys(position.overlaps, overlaps.filter((each) => !untoldOverlaps.has(each)).map(overlapKey)),
    overdue: keepKeys(
      position.overdue,
      overdue.filter((number) => shown.has(number) || toldOverdue.has(number)),
    ),
  };
  const received = briefing.received.length > 0 ? briefing.received : undefined;
  const next = withTurn(session, { nonce, position: reached, received }, briefing.recalled);
  const turn = { turnId: next.turnId, text: briefing.text, shown: briefing.shown, omitted: briefing.omitted.length };
  return { turn, session: next.session, briefing };
}

/** The numbers of the agent's own requests that are overdue, and not yet stale. */
function overdueIn({ asked }: Duties, now: number): number[] {
  return asked.filter(isOpen).flatMap((request) => {
    const { isOverdue, isStale } = progressOf(request, undefined, now);
    return isOverdue && !isStale ? request.message.windowSeq : [];
  });
}
