import { canonicalTarget, detached, isOverlong, parseId } from "../protocol/ids.ts";
import { LIMITS } from "../protocol/limits.ts";
import { invalidField } from "../protocol/problem.ts";
import { QhorusEvent } from "../protocol/schemas.ts";
import type { IncomingMessage } from "./message.ts";
import { readOccurredAt } from "./occurred-at.ts";

type Fields = Record<string, unknown>;
export type Warn = (warning: string) => void;

const KNOWN_KEYS = Object.keys(QhorusEvent.properties);
/** Qhorus sends tenancyId in every post, so it skips the search for a misspelling. */
const PLAIN_KEYS = new Set([...KNOWN_KEYS, "tenancyId"]);
const KEY_BY_FOLDED = new Map(KNOWN_KEYS.map((key) => [key.toLowerCase(), key]));

/** Checks one event and gives its fields their one spelling. Types are never coerced. */
export function normalise(event: Fields, warn: Warn): IncomingMessage {
  for (const key in event) if (!PLAIN_KEYS.has(key)) refuseMisspelling(key);
  const target = optionalText(event.target, "target");
  const correlationId = optionalText(event.correlationId, "correlationId");
  return {
    channelId: parseId(requiredText(event.channelId, "channelId"), "channelId"),
    senderId: parseId(requiredText(event.senderId, "senderId"), "senderId"),
    messageType: parseId(requiredText(event.messageType, "messageType"), "messageType").toUpperCase(),
    content: requiredText(event.content ?? "", "content").toWellFormed(),
    correlationId: correlationId === undefined ? null : parseId(correlationId, "correlationId"),
    messageId: readMessageId(event.messageId),
    target: target === undefined ? undefined : parseId(target, "target", canonicalTarget),
    channelName: displayText(event.channelName, "channelName", warn) ?? null,
    topic: displayText(event.topic, "topic", warn),
    actorType: displayText(event.actorType, "actorType", warn),
    occurredAt: readOccurredAt(event.occurredAt, warn),
  };
}

// Dropping "Target" as an unknown key would show a private message to the whole channel.
function refuseMisspelling(key: string): void {
  const meant = KEY_BY_FOLDED.get(key.replace(/[\s_]+/g, "").toLowerCase());
  if (meant) throw invalidField(key.slice(0, 64).replace(/\s/g, " "), `is not a field; spell it "${meant}"`);
}

function requiredText(value: unknown, field: string): string {
  if (typeof value === "string") return value;
  throw invalidField(field, value === undefined ? "is required" : `must be a string, not ${kindOf(value)}`);
}

function optionalText(value: unknown, field: string): string | undefined {
  if (value === undefined || value === null) return undefined;
  const text = requiredText(value, field);
  return text.trim() === "" ? undefined : text;
}

function readMessageId(value: unknown): string | undefined {
  if (typeof value === "number") {
    // Beyond this, JSON.parse has already rounded two ids into one.
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
    throw invalidField("messageId", "is too large to read exactly as a number; send it as a string");
  }
  if (value !== undefined && value !== null && typeof value !== "string") {
    throw invalidField("messageId", `must be a number or a string, not ${kindOf(value)}`);
  }
  const text = optionalText(value, "messageId");
  return text === undefined ? undefined : parseId(text, "messageId", trimmed);
}

function displayText(value: unknown, field: string, warn: Warn): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value !== "string") {
    warn(`${field} was dropped: it must be a string, not ${kindOf(value)}`);
    return undefined;
  }
  if (!isOverlong(value) || !isOverlong(value.trim())) return trimmed(value) || undefined;
  warn(`${field} was cut to ${LIMITS.idChars} characters`);
  return [...value.trim().slice(0, 2 * LIMITS.idChars)].slice(0, LIMITS.idChars).join("").toWellFormed();
}

function trimmed(raw: string): string {
  const text = raw.trim().toWellFormed();
  return text.length === raw.length ? text : detached(text);
}

export function kindOf(value: unknown): string {
  if (value === null) return "null";
  if (typeof value !== "object") return `a ${typeof value}`;
  return Array.isArray(value) ? "a list" : "an object";
}
