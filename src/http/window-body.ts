import { Readable } from "node:stream";
import { KiB } from "../protocol/limits.ts";
import type { MessageJson } from "../window/message.ts";
import type { WindowRead } from "../window/reads.ts";

const OPENING = '{"messages":[';
const COMMA = ",".charCodeAt(0);
/** A larger window is streamed, so that a reader who stalls holds one chunk and not a copy of everything. */
const CHUNK_BYTES = 192 * KiB;

/** A window's JSON, made from the stored JSON of its messages without parsing any. */
export function windowBody(read: WindowRead): {
  body: string | Buffer | Readable;
  bytes: number;
} {
  const { messages } = read;
  const closing = `],${JSON.stringify({ ...read, messages: undefined, channelIds: undefined }).slice(1)}`;
  const bytes = OPENING.length + Math.max(0, roomFor(messages) - 1) + closing.length;
  if (messages.length === 0) return { body: OPENING + closing, bytes };
  if (bytes <= CHUNK_BYTES) return { body: joined(OPENING, messages, closing), bytes };
  return { body: Readable.from(chunksOf(messages, closing), { objectMode: false }), bytes };
}

function* chunksOf(messages: readonly MessageJson[], closing: string): Generator<Buffer> {
  let [start, bytes] = [0, 0];
  for (const [index, json] of messages.entries()) {
    const isLast = index === messages.length - 1;
    bytes += json.length;
    if (bytes < CHUNK_BYTES / 3 && !isLast) continue;
    yield joined(start === 0 ? OPENING : ",", messages.slice(start, index + 1), isLast ? closing : "");
    [start, bytes] = [index + 1, 0];
  }
}

/** With commas between. `before` and `after` are ASCII. */
function joined(before: string, messages: readonly MessageJson[], after: string): Buffer {
  const bytes = Buffer.allocUnsafe(before.length + roomFor(messages) - 1 + after.length);
  let at = bytes.write(before);
  for (const json of messages) {
    bytes.set(json, at);
    at += json.length;
    if (at < bytes.length) bytes[at++] = COMMA;
  }
  bytes.write(after, bytes.length - after.length);
  return bytes;
}

function roomFor(messages: readonly MessageJson[]): number {
  return messages.reduce((sum, json) => sum + json.length + 1, 0);
}
