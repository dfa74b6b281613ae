import type { Candidate } from "./candidate.ts";

/** Qhorus posts each message from its own thread with this timeout, so one can overtake another by as much. */
export const OVERTAKING_MS = 5000;
/** Stamps of messages that arrived together are wrong if they lie further apart. */
const STAMP_SLACK_MS = 30_000;

export function arrivedTogether(a: Candidate, b: Candidate): boolean {
  return Math.abs(a.message.receivedMs - b.message.receivedMs) <= OVERTAKING_MS;
}

/** How much later `a` was sent than `b`, by the senders' own times, or 0 where those do not tell. */
export function stampedLead(a: Candidate, b: Candidate): number {
  if (!a.message.occurredAt || !b.message.occurredAt || !arrivedTogether(a, b)) return 0;
  const lead = Date.parse(a.message.occurredAt) - Date.parse(b.message.occurredAt);
  return Math.abs(lead) <= STAMP_SLACK_MS ? lead : 0;
}

export function isSentAfter(a: Candidate, b: Candidate): boolean {
  return (stampedLead(a, b) || a.index - b.index) > 0;
}

export function latestOf(candidates: Candidate[]): Candidate | undefined {
  return candidates.length === 0 ? undefined : candidates.reduce((a, b) => (isSentAfter(a, b) ? a : b));
}
