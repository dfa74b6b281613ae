// What a store decides as it takes a message in. The Valkey store has the same rules in lua/append.lua.
import { LIMITS } from "../protocol/limits.ts";
import type { NewMessage } from "./message.ts";

/** Pins take at most this share of the byte bound. */
export const PIN_SHARE = 1 / 10;

export const NOT_PINNED = `pinnedUntil was dropped: a channel holds ${LIMITS.pinsPerChannel} pins, and pins take at most a tenth of CCW_MAX_BYTES`;
/** The same for every cause, so that it tells a sender nothing about other messages. */
export const NOT_REPLACING =
  "replaces was dropped: it must be the number of a message that is still held, by the same sender on the same channel with the same target";

/**
 * Whether a message only repeats one that is held under its messageId. Qhorus overwrites a last-write channel under one
 * id, so an earlier value that comes again is news, unless its time shows it to be a late copy.
 */
export function isCopy(message: NewMessage, held: NewMessage, isLatest: boolean): boolean {
  const same = (field: keyof NewMessage) => message[field] === held[field];
  const isSameValue = (["content", "truncated", "messageType", "target", "correlationId"] as const).every(same);
  return isSameValue && (isLatest ? same("cutDigest") : message.occurredAt !== undefined && same("occurredAt"));
}

export function mayReplace(message: NewMessage, earlier: NewMessage): boolean {
  return (["channelId", "senderId", "target"] as const).every((field) => message[field] === earlier[field]);
}
