import type { WindowMessage } from "../protocol/types.ts";

/** Qhorus posts each message from its own thread with this timeout, so one can overtake another by as much. */
export const OVERTAKING_MS = 5000;
/** Stamps of messages that arrived together are wrong if they lie further apart. */
const STAMP_SLACK_MS = 30_000;

export const ageOf = ({ receivedAt }: WindowMessage, now: number) => now - Date.parse(receivedAt);

function arrivedTogether(a: WindowMessage, b: WindowMessage): boolean {
  return Math.abs(Date.parse(a.receivedAt) - Date.parse(b.receivedAt)) <= OVERTAKING_MS;
}

/** How much later `a` was sent than `b`, by the senders' own times, or 0 where those do not tell. */
function stampedLead(a: WindowMessage, b: WindowMessage): number {
  if (!a.occurredAt || !b.occurredAt || !arrivedTogether(a, b)) return 0;
  const lead = Date.parse(a.occurredAt) - Date.parse(b.occurredAt);
  return Math.abs(lead) <= STAMP_SLACK_MS ? lead : 0;
}

export function isSentAfter(a: WindowMessage, b: WindowMessage): boolean {
  return (stampedLead(a, b) || a.windowSeq - b.windowSeq) > 0;
}

/** Whether `a` may have been sent after `b`, although it arrived first. */
export function mayHaveOvertaken(a: WindowMessage, b: WindowMessage): boolean {
  return arrivedTogether(a, b) && stampedLead(b, a) <= 0;
}

export function latestOf(messages: readonly WindowMessage[]): WindowMessage | undefined {
  return messages.length === 0 ? undefined : messages.reduce((a, b) => (isSentAfter(a, b) ? a : b));
}
