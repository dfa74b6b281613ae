import type { WindowMessage } from "../../protocol/types.ts";
import { contentKeyOf } from "../../requests/copies.ts";
import { correctionsIn, groupBy } from "../../requests/steps.ts";
import { type Candidate, type Candidates, isPinned, isUnread } from "./candidate.ts";

/** A shorter text, such as "Approved.", takes its meaning from the message before it. */
const SELF_CONTAINED_CHARS = 40;

function repeats(a: WindowMessage, b: WindowMessage): boolean {
  return (
    a.content === b.content &&
    a.senderId === b.senderId &&
    a.messageType === b.messageType &&
    a.target === b.target &&
    a.topic === b.topic &&
    a.correlationId === b.correlationId
  );
}

/** Sets `successor` where a later message replaces one. */
export function markReplaced({ all }: Candidates): void {
  const corrections = correctionsIn(all.map(({ message }) => message));
  if (corrections.size === 0) return;
  const byNumber = new Map(all.map((each) => [each.message.windowSeq, each]));
  for (const [number, { windowSeq }] of corrections) {
    const replaced = byNumber.get(number);
    if (replaced && number < windowSeq) replaced.successor = byNumber.get(windowSeq) ?? null;
  }
}

/** For each unread correction, the last version that the reader was shown. */
export function withdrawnBy(all: Candidate[], wasShown: (message: WindowMessage) => boolean) {
  const withdrawals = new Map<Candidate, WindowMessage>();
  for (const { message, successor } of all) {
    const isCorrected = successor?.message.replaces !== undefined && successor.message.content !== message.content;
    if (isCorrected && isUnread(successor) && wasShown(message)) withdrawals.set(successor, message);
  }
  return withdrawals;
}

/** Sets `successor` and `times` where a sender repeats itself on one channel. */
export function markRepeats({ all }: Candidates): void {
  for (const channel of groupBy(all, ({ message }) => message.channelId).values()) markRepeatsIn(channel);
}

function markRepeatsIn(channel: Candidate[]): void {
  const lastByContent = new Map<string, Candidate>();
  let next: Candidate | undefined;
  for (const candidate of channel.toReversed()) {
    const { message } = candidate;
    const isSelfContained = message.content.length >= SELF_CONTAINED_CHARS;
    const later = isSelfContained ? lastByContent.get(contentKeyOf(message)) : next;
    if (later && isFoldable(candidate) && repeats(message, later.message)) {
      candidate.successor = later.successor ?? later;
      if (candidate.successor.message.content === message.content) candidate.successor.times++;
    } else if (isSelfContained) lastByContent.set(contentKeyOf(message), candidate);
    next = candidate;
  }
}

function isFoldable(candidate: Candidate): boolean {
  return !candidate.successor && !isPinned(candidate) && candidate.message.replaces === undefined;
}
