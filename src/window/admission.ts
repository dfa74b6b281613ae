// What is decided as a message comes in.
import { FOREVER, LIMITS } from "../protocol/limits.ts";
import type { NewMessage } from "./message.ts";
import { SHARE } from "./options.ts";
import { channelOf, trim, unpin } from "./retention.ts";
import { compareIdentity, type Held, hold, type MessageRecord, recordIn } from "./state/messages.ts";
import type { TenantState } from "./state/state.ts";

export const NOT_PINNED = `pinnedUntil was dropped: a channel holds ${LIMITS.pinsPerChannel} pins, and pins take at most a tenth of CCW_MAX_BYTES`;
export const NO_RULE = "pinnedUntil was dropped: only a person may pin forever, and the sender is an associated agent";
export const NOT_REPINNED =
  "pinnedUntil was dropped: the message is a duplicate and keeps the pin that it had; to change that, send it under a new messageId with replaces";
/** The same for every cause, so that it tells a sender nothing about other messages. */
export const NOT_REPLACING =
  "replaces was dropped: it must be the number of a message that is still held, by the same sender on the same channel with the same target";

export interface Outcome {
  /** For a duplicate, that of the copy which is held. */
  windowSeq: number;
  isDuplicate: boolean;
  warnings: string[];
}

/** Numbers and stores the message, unless it is a duplicate. */
export function admit(state: TenantState, message: NewMessage): Outcome {
  const original = originalOf(state, message);
  if (original) {
    const warnings = changesPin(message, original) ? [NOT_REPINNED] : [];
    return { windowSeq: original.windowSeq, isDuplicate: true, warnings };
  }

  const { now, messages, channels } = state;
  const { channelId, replaces } = message;
  const [windowSeq, warnings] = [state.counter.seq + 1, [] as string[]];
  const record: MessageRecord = { windowSeq, receivedAt: new Date(now).toISOString(), ...message };
  const earlier = replaces === undefined ? undefined : messages.get(replaces);
  if (earlier && mayReplace(message, earlier)) {
    unpin(state, earlier);
  } else if (replaces !== undefined) {
    record.replaces = undefined;
    warnings.push(NOT_REPLACING);
  }
  let held = hold(record);
  const objection = objectionToPin(state, held);
  if (objection) {
    held = hold({ ...record, pinnedUntil: undefined });
    warnings.push(objection);
  }

  const channel = channelOf(state, channelId);
  const name = message.channelName ?? channel.name;
  channels.set(channelId, { ...channel, name, lastSeq: windowSeq, lastActivityMs: now });
  messages.set(windowSeq, held);
  state.count({ seq: windowSeq, at: now });
  trim(state, [channelId]);
  return { windowSeq, isDuplicate: false, warnings };
}

/**
 * The held message that this one only repeats. Qhorus overwrites a last-write channel under one id, so an earlier value
 * that comes again is news, unless its time shows it to be a late copy.
 */
function originalOf({ messages }: TenantState, message: NewMessage): Held | undefined {
  if (message.messageId === undefined) return undefined;
  const identity = { ...message, windowSeq: Infinity };
  let depth = 0;
  for (const held of messages.index.copies.descending(identity)) {
    if (compareIdentity(held, identity) !== 0 || depth++ === LIMITS.lateCopyDepth) break;
    const copy = recordIn(held);
    const same = (field: keyof NewMessage) => message[field] === copy[field];
    const isSameValue = (["content", "cutDigest", "messageType", "target", "correlationId"] as const).every(same);
    if (isSameValue && (depth === 1 || same("occurredAt"))) return held;
    if (message.occurredAt === undefined) break;
  }
  return undefined;
}

/** A retry that works out its pin from the time of sending names a slightly later end, and means the same. */
function changesPin({ pinnedUntil }: NewMessage, { pinEndsAt = 0 }: Held): boolean {
  return pinnedUntil !== undefined && Math.abs(Date.parse(pinnedUntil) - pinEndsAt) > LIMITS.clockSkewMs;
}

function mayReplace(message: NewMessage, earlier: Held): boolean {
  return (["channelId", "senderId", "target"] as const).every((field) => message[field] === earlier[field]);
}

function objectionToPin(state: TenantState, held: Held): string | undefined {
  if (held.pinEndsAt === undefined) return undefined;
  if (held.pinEndsAt === Date.parse(FOREVER) && state.isFromAgent(held)) return NO_RULE;
  const { pinsByChannel, pinBytes } = state.messages.index;
  const isFull =
    pinsByChannel.of(held.channelId).size >= LIMITS.pinsPerChannel ||
    pinBytes.value + held.cost > state.rules.maxBytes * SHARE.pins;
  return isFull ? NOT_PINNED : undefined;
}
