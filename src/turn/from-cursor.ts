import { type BriefingResult, briefView } from "../briefing/brief.ts";
import { isStale, type Lineage } from "../protocol/cursor.ts";
import type { Meaning } from "../protocol/meaning.ts";
import type { BriefingRequest, ContextWindow, Cursor } from "../protocol/types.ts";
import type { View } from "../protocol/view.ts";

interface CursorBriefing extends BriefingResult {
  /** The cursor was stale, so everything is new. */
  reset: boolean;
  hasLoss: boolean;
  next: Cursor;
}

/** A briefing for a reader that keeps its own cursor and has no session. */
export function briefFromCursor(
  agentId: string,
  { since: given = 0, epoch, prompt, maxChars, recap }: BriefingRequest,
  view: View & Lineage & Pick<ContextWindow, "lastWindowSeq">,
  now: number,
  meaning?: Meaning,
): CursorBriefing {
  const cursor = { since: given, epoch: epoch || null };
  const reset = isStale(cursor, view, view.currentWindowSeq);
  const since = reset ? 0 : given;
  const overflow = view.channels.some(({ lastEvicted }) => lastEvicted > since);
  const expired = view.channels.some(({ lastExpired }) => lastExpired > since);
  const briefing = briefView(view, {
    agentId,
    now,
    prompt,
    meaning,
    maxChars,
    recap,
    standingOf: ({ windowSeq }) => (windowSeq > since ? "new" : "seen"),
    notices: { restart: reset, overflow, expired },
  });
  const next = { since: Math.max(since, view.lastWindowSeq), epoch: view.epoch };
  return { ...briefing, reset, hasLoss: overflow || expired, next: view.channels.length === 0 ? cursor : next };
}
