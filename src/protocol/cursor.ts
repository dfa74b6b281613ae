import type { ContextWindow, Cursor } from "./types.ts";

export const START: Cursor = Object.freeze({ since: 0, epoch: null });

/** A cursor is stale when it belongs to another history of the counter, or lies beyond this one's end. */
export function isStale(cursor: Cursor, counter: Pick<ContextWindow, "epoch" | "currentWindowSeq">): boolean {
  const isOtherEpoch = cursor.epoch !== null && counter.epoch !== null && cursor.epoch !== counter.epoch;
  return isOtherEpoch || cursor.since > counter.currentWindowSeq;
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

/** What a window means to the reader that holds `cursor`. The window was read from that cursor or from before it. */
export function progressOf(window: ContextWindow, cursor: Cursor): Progress {
  if (!window.agentHasAssociation) {
    return { reset: false, since: cursor.since, overflow: false, expired: false, next: cursor };
  }
  const reset = window.cursorReset || isStale(cursor, window);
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
