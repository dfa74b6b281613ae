import { type BriefingResult, briefView } from "../briefing/brief.ts";
import type { Lineage } from "../protocol/cursor.ts";
import type { Meaning } from "../protocol/meaning.ts";
import type { Turn, TurnRequest, WindowMessage } from "../protocol/types.ts";
import type { View } from "../protocol/view.ts";
import { Reading } from "./position.ts";
import { resume, type Session, sessionKeyOf, withTurn } from "./session.ts";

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
  const { prompt, maxChars, recap = true, tools, quiet, fresh, channelIds } = request;
  const newId = () => `${sessionKeyOf(agentId, request.session)}-${nonce}`;
  const session = resume(stored, request, lineage, view.currentWindowSeq, newId);
  const { position, recalled } = session;
  const reading = new Reading(view, position);
  const { standingOf } = reading;
  const notices = {
    restart: position.owed === "restart",
    startedAt: position.owed === "start" ? startedAt : undefined,
    gap: reading.hasGap(lineage.epoch, now),
    ...reading.losses(),
  };
  if (view.channels.length === 0 || (quiet && !reading.hasUnread && !Object.values(notices).some(Boolean))) {
    // Saving a session marks it as used.
    const isUsed = stored && (fresh || view.channels.length > 0);
    return { turn: NO_TURN, session: isUsed ? session : undefined, briefing: undefined };
  }

  const briefing = briefView(view, {
    agentId,
    now,
    prompt,
    meaning,
    maxChars,
    recap,
    tools,
    recalled,
    standingOf,
    notices,
  });
  const omitted = new Set(briefing.omitted);
  // A host that keeps each text also keeps the notice, but a pin is too important to leave to that.
  const stillWaiting = ({ windowSeq, pinnedUntil }: WindowMessage) =>
    omitted.has(windowSeq) && (recap || pinnedUntil !== undefined);
  const reached = reading.next(lineage.epoch, stillWaiting, Boolean(channelIds));
  const received = briefing.received.length > 0 ? briefing.received : undefined;
  const next = withTurn(session, { nonce, position: reached, received }, briefing.recalled);
  const turn = { turnId: next.turnId, text: briefing.text, shown: briefing.shown, omitted: omitted.size };
  return { turn, session: next.session, briefing };
}
