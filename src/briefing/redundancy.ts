import type { WindowMessage } from "../protocol/types.ts";
import { type Candidate, groupBy, isFromHuman, isSentAfter } from "./candidate.ts";

/** V8 hashes a very long string by its length alone, which would make a map of them quadratic. */
const KEY_CHARS = 2000;

function repeats(a: WindowMessage, b: WindowMessage): boolean {
  const isSameThread = a.correlationId === b.correlationId || a.messageType === "STATUS";
  return a.content === b.content && a.messageType === b.messageType && a.target === b.target && isSameThread;
}

/** Sets `isRedundant` among the messages of one sender on one channel. */
export function markRedundant(fromSender: Candidate[]): void {
  const lastByContent = new Map<string, Candidate>();
  for (const candidate of fromSender) {
    const key = candidate.message.content.slice(0, KEY_CHARS);
    const earlier = lastByContent.get(key);
    if (earlier && repeats(earlier.message, candidate.message)) earlier.isRedundant = true;
    lastByContent.set(key, candidate);
  }

  // What a person wrote is seldom a progress report.
  const progressOf = ({ message }: Candidate) =>
    message.messageType === "STATUS" && !isFromHuman(message) ? message.correlationId : null;
  for (const reports of groupBy(fromSender, progressOf)) {
    const last = reports.reduce((a, b) => (isSentAfter(a, b) ? a : b));
    for (const report of reports) report.isRedundant ||= report !== last;
  }
}
