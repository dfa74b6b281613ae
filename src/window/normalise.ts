import { hash } from "node:crypto";
import { canonicalTarget, isOverlong, parseId, trimmed } from "../protocol/ids.ts";
import { FOREVER, LIMITS, LONGEST_PIN_DAYS } from "../protocol/limits.ts";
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
    pinnedUntil: readPin(event, now, warn),
    replaces: event.replaces ?? undefined,
    ...withinLimit(wholeContent(event).toWellFormed()),
  };
}

/** Qhorus keeps a message's data apart from its words. An agent needs both. */
export function wholeContent({ content, payload }: Pick<QhorusEvent, "content" | "payload">): string {
  return [content, payload?.trim()].filter(Boolean).join("\n");
}

function withinLimit(content: string): Pick<NewMessage, "content" | "truncated" | "cutDigest"> {
  const { read } = encoder.encodeInto(content, contentRoom);
  if (read === content.length) return { content };
  return { content: content.slice(0, read), truncated: true, cutDigest: hash("sha256", content, "base64url") };
}

function readPin({ pinnedUntil, actorType }: QhorusEvent, now: number, warn: Warn): string | undefined {
  const isRule = pinnedUntil?.trim().toLowerCase() === "forever";
  const time = isRule ? FOREVER : readTime(pinnedUntil, "pinnedUntil", warn);
  if (time === undefined || (Date.parse(time) > now && Date.parse(time) <= now + LIMITS.pinMs)) return time;
  if (time === FOREVER && actorType?.trim().toUpperCase() === "HUMAN") return time;
  const limit = `it must be in the future, by at most ${LONGEST_PIN_DAYS} days`;
  warn(`pinnedUntil was dropped: ${time === FOREVER ? "only a person (actorType HUMAN) can pin forever" : limit}`);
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
