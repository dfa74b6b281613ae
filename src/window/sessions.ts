// How sessions and the history of turns are kept. What is inside a session is the business of src/turn.

import { LIMITS } from "../protocol/limits.ts";
import type { Session } from "../turn/session.ts";
import { SHARE } from "./options.ts";
import {
  type HeldSession,
  type HistoryRecord,
  holdSession,
  holdTurn,
  type StoredSession,
  sessionIn,
  turnIn,
} from "./state/sessions.ts";
import type { TenantState } from "./state/state.ts";
import type { TurnRecord } from "./turn-notes.ts";

const HOUR_MS = 3_600_000;
const ABANDONED_MS = 7 * 24 * HOUR_MS;
/** A page of history ends early once it holds this much. */
const HISTORY_PAGE_BYTES = LIMITS.replyBytes / 2;

export interface HistoryFilter {
  sessionKey?: string;
  /** Milliseconds since 1970. */
  beforeTime?: number;
  /** An earlier page's `next`. */
  beforePlace?: number;
  limit: number;
}

export function sessionOf({ sessions }: TenantState, agentId: string, sessionKey: string): StoredSession | undefined {
  const held = sessions.get(sessionKey + agentId);
  return held && sessionIn(held);
}

/** The one used last comes first. */
export function sessionNamesOf({ sessions }: TenantState, agentId: string): string[] {
  return [...sessions.index.byAgent.of(agentId).descending()].map((held) => sessionIn(held).session.name);
}

export function forgetSession(
  { sessions }: TenantState,
  { agentId, sessionKey }: Pick<HeldSession, "agentId" | "sessionKey">,
): void {
  sessions.delete(sessionKey + agentId);
}

/** Gives false, and changes nothing, if the session alone is over the bound. */
export function keepSession(state: TenantState, agentId: string, sessionKey: string, session: Session): boolean {
  const { sessions, now, rules } = state;
  const startedAt = sessions.get(sessionKey + agentId)?.startedAt ?? now;
  const revision = (state.counter.place ?? 0) + 1;
  const held = holdSession({ agentId, sessionKey, session, revision, startedAt, usedAt: now });
  if (held.cost > rules.maxBytes * SHARE.sessionsAndHistory) return false;
  state.count({ place: revision });
  sessions.set(sessionKey + agentId, held);
  if (sessions.index.byAgent.of(agentId).size > rules.limits.sessionsPerAgent) forgetLeastMissed(state, agentId);
  return true;
}

/** The shortest of the half that was used longest ago, so that scheduled runs push out each other and not the main session. */
function forgetLeastMissed(state: TenantState, agentId: string): void {
  const { sessions, now } = state;
  const byUse = [...sessions.index.byAgent.of(agentId).ascending()];
  const older = byUse.slice(0, Math.max(1, byUse.length / 2));
  const abandoned = older.filter(({ usedAt = now }) => now - usedAt > ABANDONED_MS);
  // Long sessions that have ended must not fill every place.
  const candidates = abandoned.length > older.length / 2 ? abandoned : older;
  const hoursOf = ({ startedAt = now, usedAt = now }: HeldSession) => Math.floor((usedAt - startedAt) / HOUR_MS);
  const [shortest] = candidates.sort((a, b) => hoursOf(a) - hoursOf(b) || a.turns - b.turns);
  if (shortest) forgetSession(state, shortest);
}

/** For the session that was just kept, whose revision is the entry's place. */
export function addToHistory(state: TenantState, entry: Pick<HistoryRecord, "agentId" | "channelIds" | "turn">): void {
  const { history, rules } = state;
  if (!rules.historyMs) return;
  const place = state.counter.place ?? 0;
  history.set(place, holdTurn({ place, at: state.now, confirmed: false, ...entry }));
  const own = history.index.byAgent.of(entry.agentId);
  if (own.first && own.size > rules.limits.historyPerAgent) history.delete(own.first.place);
}

export function confirmInHistory({ history }: TenantState, agentId: string, turnId: string): void {
  for (const held of history.index.byAgent.of(agentId).descending()) {
    if (held.turnId !== turnId) continue;
    if (!held.confirmed) history.set(held.place, holdTurn({ ...turnIn(held), confirmed: true }));
    return;
  }
}

/** Newest first. */
export function readHistory({ history }: TenantState, agentId: string, filter: HistoryFilter) {
  const { sessionKey = "", beforeTime = Infinity, beforePlace = Infinity, limit } = filter;
  const turns: TurnRecord[] = [];
  let [room, last] = [HISTORY_PAGE_BYTES, 0];
  for (const held of history.index.byAgent.of(agentId).descending({ place: beforePlace })) {
    if (!held.turnId.startsWith(sessionKey) || held.at >= beforeTime) continue;
    if (turns.length === limit || room <= 0) return { turns, next: last };
    turns.push({ ...turnIn(held).turn, at: new Date(held.at).toISOString(), confirmed: held.confirmed });
    [room, last] = [room - held.cost, held.place];
  }
  return { turns, next: null };
}

/** Drops what is too old. Past the byte bound the oldest history goes, then lists of files, and only then sessions. */
export function trimSessions(state: TenantState): void {
  const { sessions, history, files, now, rules } = state;
  const isFull = () =>
    sessions.index.bytes.value + history.index.bytes.value + files.index.bytes.value >
    rules.maxBytes * SHARE.sessionsAndHistory;
  const [turns, lists, { byUse }] = [history.index.byAge, files.index.byAge, sessions.index];
  const { historyMs = 0 } = rules;
  while (turns.first && (turns.first.at <= now - historyMs || isFull())) history.delete(turns.first.place);
  // These were dated by a clock that was ahead.
  while (turns.last && turns.last.at > now + historyMs + LIMITS.clockSkewMs) history.delete(turns.last.place);
  while (lists.first && (lists.first.at <= now - LIMITS.fileMs || isFull())) files.delete(lists.first.agentId);
  while (byUse.first && isFull()) forgetLeastMissed(state, byUse.first.agentId);
}
