import { isStale, type Lineage } from "../protocol/cursor.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { TurnRequest } from "../protocol/types.ts";
import { digest } from "./digest.ts";
import type { Position } from "./position.ts";

/** All that is remembered of one conversation of an agent. It is plain JSON, never changed in place, and holds no text. */
export interface Session {
  /** Its key and a nonce. A turn's id holds this and the turn's number, so old turns need no record to be known. */
  readonly id: string;
  /** As its host calls it. */
  readonly name: string;
  /** How many it has been given. */
  readonly turns: number;
  readonly position: Position;
  /** Oldest first, each with the position that confirming it leads to, unless the session has moved on since. */
  readonly unconfirmed: readonly Unconfirmed[];
  /** What its last turn recalled for the prompt. */
  readonly recalled: readonly number[];
}

interface Unconfirmed {
  readonly turn: number;
  /** Part of the turn's id, since a store that was restored from a copy gives out the same numbers again. */
  readonly nonce: string;
  readonly position?: Position;
  /** The messages that it shows and that were meant for the agent. Confirming it gives each a receipt. */
  readonly received?: readonly number[];
}

const TURN_ID = /^(([0-9a-f]{16})-[0-9a-f]+)-([0-9a-f]+)-([1-9]\d{0,14})$/;

/** What a session is stored under, among its agent's. */
export function sessionKeyOf(agentId: string, session: string): string {
  return digest(agentId, session);
}

export function parseTurnId(turnId: string) {
  const [, sessionId, sessionKey, nonce, turn] = TURN_ID.exec(turnId) ?? [];
  return sessionId && sessionKey ? { sessionKey, sessionId, turn: Number(turn), nonce } : undefined;
}

/** The session as its next turn finds it. `newId` is called if it has to begin anew. */
export function resume(
  stored: Session | undefined,
  { session: name, after, fresh }: TurnRequest,
  lineage: Lineage,
  currentWindowSeq: number,
  newId: () => string,
): Session {
  const beginning = (owed: Position["owed"], epoch = lineage.epoch) => ({
    position: { cursor: { since: 0, epoch }, owed, channels: [] },
    unconfirmed: stored?.unconfirmed.map(withoutPosition) ?? [],
    recalled: [],
  });
  if (!stored) return { id: newId(), name, turns: 0, ...beginning(after && !fresh ? "restart" : "start") };
  const last = parseTurnId(after ?? "");
  // The host knows of a turn that the store does not, so the store was restored from an older copy.
  if (last?.sessionId === stored.id && last.turn > stored.turns)
    return { id: newId(), name, turns: 0, ...beginning("restart"), unconfirmed: [] };
  const { cursor, owed = "start" } = stored.position;
  if (isStale(cursor, lineage, currentWindowSeq)) return { ...stored, ...beginning("restart") };
  // The old epoch stays, so that a gap is still told.
  return fresh ? { ...stored, ...beginning(owed, cursor.epoch) } : stored;
}

export function withTurn(session: Session, given: Omit<Unconfirmed, "turn">, recalled: readonly number[]) {
  const turn = session.turns + 1;
  const unconfirmed = [...session.unconfirmed, { turn, ...given }].slice(-LIMITS.unconfirmedTurns);
  return {
    session: { ...session, turns: turn, unconfirmed, recalled },
    turnId: `${session.id}-${given.nonce}-${turn}`,
  };
}

/** Much smaller where many turns went unconfirmed. Confirming an earlier one then changes nothing. */
export function withLastTurnOnly(session: Session): Session {
  return { ...session, unconfirmed: session.unconfirmed.slice(-1) };
}

/**
 * Moves the session to where the turn led. Gives the very same session if the turn was confirmed before, and undefined if the turn
 * is not one of its own. A position rests only on confirmed turns and its own, so taking it whole never skips a message.
 */
export function confirmTurn(session: Session, turnId: string): Session | undefined {
  const given = parseTurnId(turnId);
  if (given?.sessionId !== session.id || given.turn > session.turns) return undefined;
  const confirmed = session.unconfirmed.find(({ turn }) => turn === given.turn);
  if (!confirmed) return session;
  if (confirmed.nonce !== given.nonce) return undefined;
  const unconfirmed = session.unconfirmed
    .filter((other) => other !== confirmed)
    .map((other) => (other.turn > given.turn ? other : withoutPosition(other)));
  return { ...session, position: confirmed.position ?? session.position, unconfirmed };
}

/** The messages that get a receipt when this turn is confirmed. */
export function receivedIn(session: Session, turnId: string): readonly number[] {
  const given = parseTurnId(turnId);
  return session.unconfirmed.find(({ turn }) => turn === given?.turn)?.received ?? [];
}

/**
 * The session no longer waits for this message, which was erased. Once the channel's marks of loss have passed its number,
 * nothing else tells it from a lost one. Within a longer run, the marks pass it only when they take another of the run.
 */
export function withoutWaitingFor(session: Session, windowSeq: number): Session {
  const without = (position: Position): Position => ({
    ...position,
    channels: position.channels.map((each) => ({ ...each, waiting: each.waiting?.filter((run) => run !== windowSeq) })),
  });
  return {
    ...session,
    position: without(session.position),
    unconfirmed: session.unconfirmed.map((each) => ({ ...each, position: each.position && without(each.position) })),
  };
}

function withoutPosition({ turn, nonce, received }: Unconfirmed): Unconfirmed {
  return { turn, nonce, received };
}
