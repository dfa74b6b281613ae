import type { WindowMessage } from "../../protocol/types.ts";
import { Sieve } from "../matching/sieve.ts";
import { type Candidate, type Candidates, isPinned } from "./candidate.ts";

/** A shorter text, such as "Approved.", takes its meaning from the message before it. */
const SELF_CONTAINED_CHARS = 40;
/** Each call of `markRepeats` fills it anew. */
const contentKeys = new Sieve();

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
export function markReplaced({ all, acts }: Candidates): void {
  const replacing = acts.filter(({ message }) => message.replaces !== undefined);
  if (replacing.length === 0) return;
  const byReplaced = new Map(replacing.map((each) => [each.message.replaces, each]));
  // From the newest back, so that a chain leads to its last message.
  for (const candidate of all.toReversed()) {
    const successor = byReplaced.get(candidate.message.windowSeq);
    if (successor && successor.index > candidate.index) candidate.successor = successor.successor ?? successor;
  }
}

/** Sets `successor` and `times` where a sender repeats itself on one channel. */
export function markRepeats({ all, channels }: Candidates): void {
  contentKeys.clear();
  for (const { message } of all) contentKeys.add(message.contentKey);
  for (const { candidates } of channels) markRepeatsIn(candidates);
}

function markRepeatsIn(channel: Candidate[]): void {
  const lastByContent = new Map<number, Candidate>();
  for (let place = channel.length - 1; place >= 0; place--) {
    const candidate = channel[place] as Candidate;
    const { message } = candidate;
    if (contentKeys.atMost(message.contentKey) === 1) continue;
    const isSelfContained = message.chars >= SELF_CONTAINED_CHARS;
    const later = isSelfContained ? lastByContent.get(message.contentKey) : channel.at(place + 1);
    if (later && isFoldable(candidate) && repeats(message, later.message)) {
      candidate.successor = later.successor ?? later;
      if (candidate.successor.message.content === message.content) candidate.successor.times++;
    } else if (isSelfContained) lastByContent.set(message.contentKey, candidate);
  }
}

function isFoldable(candidate: Candidate): boolean {
  return !candidate.successor && !isPinned(candidate) && candidate.message.replaces === undefined;
}
