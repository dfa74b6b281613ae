import { START } from "../../../protocol/cursor.ts";
import type { Cursor } from "../../../protocol/types.ts";
import type { TurnContext } from "./host.ts";

/** A session that is pushed out starts from 0 again, which repeats messages and loses none. */
const SESSIONS_PER_AGENT = 16;

export interface Position {
  cursor: Cursor;
  /** The cursor was reset in a turn that said nothing. */
  owesRestartNotice: boolean;
  seenChannelIds?: ReadonlySet<string>;
}

export interface Attempt {
  readonly from: Position;
  /** Sets where the next run starts. */
  advance(to: Position): void;
}

interface Session {
  sessionId: string | undefined;
  runId: string | undefined;
  /** Where the latest run started. */
  from: Position;
  /** Where the next one will. */
  next: Position;
}

const BEGINNING: Position = { cursor: START, owesRestartNotice: false };

/** How far each session of each agent has read. */
export class Cursors {
  readonly #sessionsByAgent = new Map<string, Map<string, Session>>();

  begin(agentId: string, { sessionKey = "", sessionId, runId }: TurnContext, isHistoryEmpty: boolean): Attempt {
    const sessions = this.#sessionsByAgent.get(agentId) ?? new Map<string, Session>();
    this.#sessionsByAgent.set(agentId, sessions);

    const last = sessions.get(sessionKey);
    let from = BEGINNING;
    // OpenClaw keeps both ids through a session reset; only the empty history shows it.
    if (last && !isHistoryEmpty && (sessionId === undefined || sessionId === (last.sessionId ?? sessionId))) {
      // The model may never have seen the earlier attempt of this run.
      from = runId !== undefined && runId === last.runId ? last.from : last.next;
    }
    const session: Session = { sessionId: sessionId ?? last?.sessionId, runId, from, next: from };

    // A Map keeps insertion order, so its first key is the session used longest ago.
    sessions.delete(sessionKey);
    sessions.set(sessionKey, session);
    const [stalest] = sessions.keys();
    if (sessions.size > SESSIONS_PER_AGENT && stalest !== undefined) sessions.delete(stalest);
    return {
      from,
      advance(to) {
        session.next = to;
      },
    };
  }
}
