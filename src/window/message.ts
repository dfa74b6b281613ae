import { createHash } from "node:crypto";
import { LIMITS } from "../protocol/limits.ts";
import type { WindowMessage } from "../protocol/types.ts";

/** What the bookkeeping around a message, and around a channel that holds any, takes in memory. */
const MESSAGE_OVERHEAD = 512;
export const CHANNEL_COST = 384;

/** A valid message before the store has numbered it. */
export type IncomingMessage = Omit<WindowMessage, "windowSeq" | "receivedAt" | "truncated">;

/** A message serialised once, with the few fields that a store must look at. */
export interface PreparedMessage {
  channelId: string;
  channelName: string | null;
  senderId: string;
  target: string | undefined;
  messageId: string | undefined;
  /** The JSON of the message without its opening brace, number and time. The content comes last. */
  json: string;
  jsonBytes: number;
  /** Tells apart two contents that differ only after the cut. Empty where nothing was cut. */
  cutDigest: string;
  /** What the message costs beyond its stored bytes. */
  overhead: number;
}

/** A quote, a backslash or a control character. */
const NEEDS_ESCAPE = /[^ !#-[\]-\uffff]/;

const encoder = new TextEncoder();
const contentRoom = new Uint8Array(LIMITS.contentBytes);

/** What the JSON that a message came from proves about it. Without a backslash, nothing in it needs escaping. */
export type SourceText = "unescaped ASCII" | "unescaped" | "any";

export function prepare(message: IncomingMessage, source: SourceText = "any"): PreparedMessage {
  const { channelId, channelName, senderId, target, messageId, content } = message;
  const kept =
    content.length * 3 <= LIMITS.contentBytes ? content.length : encoder.encodeInto(content, contentRoom).read;
  const isCut = kept < content.length;
  const text = source === "any" ? escaped : asIs;
  const { correlationId, topic, actorType, occurredAt } = message;
  // By hand, because JSON.stringify was the costliest step of a post.
  let json = `"channelId":"${text(channelId)}","messageType":"${text(message.messageType)}","senderId":"${text(senderId)}`;
  if (messageId !== undefined) json += `","messageId":"${text(messageId)}`;
  if (target !== undefined) json += `","target":"${text(target)}`;
  if (topic !== undefined) json += `","topic":"${text(topic)}`;
  if (actorType !== undefined) json += `","actorType":"${text(actorType)}`;
  if (occurredAt !== undefined) json += `","occurredAt":"${occurredAt}`;
  json += channelName === null ? '","channelName":null' : `","channelName":"${text(channelName)}"`;
  json += correlationId === null ? ',"correlationId":null' : `,"correlationId":"${text(correlationId)}"`;
  json += isCut ? `,"content":"${text(content.slice(0, kept))}","truncated":true}` : `,"content":"${text(content)}"}`;
  // These are also held as strings, at up to two bytes a unit.
  const heldChars =
    channelId.length +
    (channelName?.length ?? 0) +
    (messageId?.length ?? 0) +
    (target ? target.length + senderId.length : 0);
  const cutDigest = isCut ? createHash("sha256").update(content).digest("base64url") : "";
  return {
    channelId,
    channelName,
    senderId,
    target,
    messageId,
    json,
    jsonBytes: source === "unescaped ASCII" ? json.length : Buffer.byteLength(json),
    cutDigest,
    overhead: MESSAGE_OVERHEAD + 2 * heldChars,
  };
}

const asIs = (text: string) => text;
const escaped = (text: string) => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text).slice(1, -1) : text);

/** The stored form of a message. The trailing comma lets a reply be the plain concatenation of its pieces. */
export function pieceText(message: PreparedMessage, windowSeq: number, receivedAt: string): string {
  return `{"windowSeq":${windowSeq},"receivedAt":"${receivedAt}",${message.json},`;
}

/** How the piece of any message with this content ends. Quotes inside strings are escaped, so the match is exact. */
export function contentEnding(message: PreparedMessage): string {
  return `${message.json.slice(message.json.indexOf(',"content":'))},`;
}

export function messageCost(message: PreparedMessage, pieceBytes: number): number {
  return pieceBytes + message.overhead;
}
