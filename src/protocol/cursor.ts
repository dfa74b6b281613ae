import type { ContextWindow, Cursor } from "./types.ts";

export const START: Cursor = Object.freeze({ since: 0, epoch: null });

/** Which history of the counter the numbers belong to. */
export interface Lineage {
  /** Null only for the Java original, which has none. */
  readonly epoch: string | null;
  /** The epochs that this one continues, each with its last number. A data folder opens a new one at each start. */
  readonly earlierEpochs?: ReadonlyMap<string, number>;
}

/** A cursor is stale when it belongs to another history of the counter, or lies beyond its epoch's end. */
export function isStale(cursor: Cursor, { epoch, earlierEpochs }: Lineage, currentWindowSeq: number): boolean {
  if (cursor.epoch === null || epoch === null || cursor.epoch === epoch) return cursor.since > currentWindowSeq;
  return cursor.since > (earlierEpochs?.get(cursor.epoch) ?? -1);
}

export interface Progress {
  /** The cursor was stale, so the whole window is new. */
  reset: boolean;
  /** Messages above this number are new. */
  since: number;
  /** Messages after the cursor were evicted, or cut from the reply. */
  overflow: boolean;
  /** Messages after the cursor expired. */
  expired: boolean;
  next: Cursor;
}

/** What a window means to the reader that holds `cursor`. The window was read with that cursor. */
export function progressOf(window: ContextWindow, cursor: Cursor): Progress {
  if (!window.agentHasAssociation) {
    return { reset: false, since: cursor.since, overflow: false, expired: false, next: cursor };
  }
  // The Java original has no cursorReset, and gives a restart away only by its counter.
  const reset = window.cursorReset || cursor.since > window.currentWindowSeq;
  const since = reset ? 0 : cursor.since;
  const { lastWindowSeq, lastEvictionWindowSeq, lastExpiredWindowSeq, epoch } = window;
  // The Java original's lastWindowSeq can lag behind its mark, which would repeat the notice for ever.
  const next = Math.max(since, lastWindowSeq, lastEvictionWindowSeq, lastExpiredWindowSeq);
  return {
    reset,
    since,
    overflow: lastEvictionWindowSeq > since,
    expired: lastExpiredWindowSeq > since,
    next: { since: next, epoch },
  };
}
