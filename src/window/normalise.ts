import { hash } from "node:crypto";
import { canonicalTarget, detached, isOverlong, parseId } from "../protocol/ids.ts";
import { LIMITS, LONGEST_PIN_DAYS } from "../protocol/limits.ts";
import { invalidField } from "../protocol/problem.ts";
import type { QhorusEvent } from "../protocol/types.ts";
import type { NewMessage } from "./message.ts";
import { readTime } from "./time.ts";

export type Warn = (warning: string) => void;

const encoder = new TextEncoder();
const contentRoom = new Uint8Array(LIMITS.contentBytes);

/** Gives the fields of an event their one spelling, and keeps them within their limits. */
export function normalise(event: QhorusEvent, warn: Warn, now = Date.now()): NewMessage {
  const { target, correlationId } = event;
  const { content, truncated, cutDigest } = withinLimit((event.content ?? "").toWellFormed());
  return {
    channelId: parseId(event.channelId, "channelId"),
    senderId: parseId(event.senderId, "senderId"),
    messageType: parseId(event.messageType, "messageType").toUpperCase(),
    correlationId: correlationId?.trim() ? parseId(correlationId, "correlationId") : null,
    messageId: readMessageId(event.messageId),
    target: target?.trim() ? parseId(target, "target", canonicalTarget) : undefined,
    channelName: displayText(event.channelName, "channelName", warn) ?? null,
    topic: displayText(event.topic, "topic", warn),
    actorType: displayText(event.actorType, "actorType", warn),
    occurredAt: readTime(event.occurredAt, "occurredAt", warn),
    pinnedUntil: readPin(event.pinnedUntil, now, warn),
    replaces: event.replaces ?? undefined,
    content,
    truncated,
    cutDigest,
  };
}

function withinLimit(content: string): Pick<NewMessage, "content" | "truncated" | "cutDigest"> {
  const { read } = encoder.encodeInto(content, contentRoom);
  if (read === content.length) return { content };
  return { content: content.slice(0, read), truncated: true, cutDigest: hash("sha256", content, "base64url") };
}

function readPin(value: QhorusEvent["pinnedUntil"], now: number, warn: Warn): string | undefined {
  const time = readTime(value, "pinnedUntil", warn);
  if (time === undefined || (Date.parse(time) > now && Date.parse(time) <= now + LIMITS.pinMs)) return time;
  warn(`pinnedUntil was dropped: it must be in the future, by at most ${LONGEST_PIN_DAYS} days`);
  return undefined;
}

function readMessageId(value: QhorusEvent["messageId"]): string | undefined {
  if (typeof value !== "number") return value?.trim() ? parseId(value, "messageId", trimmed) : undefined;
  // Beyond this, JSON.parse has already rounded two ids into one.
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  throw invalidField("messageId", "is too large to read exactly as a number; send it as a string");
}

function displayText(value: string | null | undefined, field: string, warn: Warn): string | undefined {
  if (!value) return undefined;
  if (!isOverlong(value.trim())) return trimmed(value) || undefined;
  warn(`${field} was cut to ${LIMITS.idChars} characters`);
  return [...value.trim().slice(0, 2 * LIMITS.idChars)].slice(0, LIMITS.idChars).join("").toWellFormed();
}

function trimmed(raw: string): string {
  const text = raw.trim().toWellFormed();
  return text.length === raw.length ? text : detached(text);
}
