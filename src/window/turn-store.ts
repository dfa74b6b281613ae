import { LIMITS } from "../protocol/limits.ts";
import type { PastTurn } from "../protocol/types.ts";
import type { Session } from "../turn/session.ts";

/** Sessions and history together take at most this share of the byte bound, beside the messages. */
export const TURN_SHARE = 1 / 4;
/** What the bookkeeping around a session or a past turn takes, and around each channel that the turn quotes. */
const OVERHEAD = { record: 512, quote: 128 };

/**
 * One tenant's sessions and history, under the guarantees of `TenantWindow`. The store keeps sessions and never looks
 * inside them. To stay within its bounds it drops the oldest history, and only then the sessions saved longest ago.
 */
export interface TurnStore {
  readonly keepsHistory: boolean;
  session(agentId: string, sessionKey: string): Promise<StoredSession | undefined>;
  /** The one saved last comes first. */
  sessions(agentId: string): Promise<Session[]>;
  /**
   * Stores all of the change or none. "conflict": the session has another revision by now, or a channel that the turn
   * quotes was deleted. "full": the session alone would pass the byte bound.
   */
  save(agentId: string, sessionKey: string, change: SessionChange): Promise<"saved" | "conflict" | "full">;
  /** Works also while the store is full. */
  forget(agentId: string, sessionKey: string): Promise<void>;
  history(agentId: string, query: HistoryFilter): Promise<{ turns: TurnRecord[]; next: number | null }>;
}

export interface StoredSession {
  session: Session;
  revision: number;
}

export interface SessionChange {
  /** What the change was made from; 0 for no session. */
  revision: number;
  session: Session;
  /** For the history. `channelIds` are those that its text quotes, in a view taken at `asOf`. */
  given?: { turn: GivenTurn; channelIds: readonly string[]; asOf: number };
  confirmedTurnId?: string;
}

export interface TurnRecord extends PastTurn {
  shortened: number[];
  /** Those of `shown` that the text only stands for. */
  unquoted: number[];
  /** The newest of those that `omitted` counts. */
  leftOut: number[];
}

export type GivenTurn = Omit<TurnRecord, "at" | "confirmed">;

export interface HistoryFilter {
  sessionKey?: string;
  /** Milliseconds since 1970. */
  beforeTime?: number;
  /** An earlier page's `next`. */
  beforePlace?: number;
  limit: number;
}

/** A page of history ends early once it holds this much. */
export const HISTORY_PAGE_BYTES = LIMITS.replyBytes / 2;

export function recordCost(jsonBytes: number, ids: readonly string[]): number {
  return ids.reduce((bytes, id) => bytes + OVERHEAD.quote + 2 * id.length, jsonBytes + OVERHEAD.record);
}
