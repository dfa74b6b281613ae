import { strictDecoder } from "../../http/body/decode.ts";
import { readEvent } from "../../http/body/events.ts";
import { ObjectReader } from "../../http/body/object-reader.ts";
import { LIMITS, MiB } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/problem.ts";
import type { QhorusEvent } from "../../protocol/types.ts";
import { wholeContent } from "../../window/normalise.ts";

const LINE_FEED = 0x0a;

export interface Outgoing {
  event: QhorusEvent;
  /** Where it starts in the input. */
  line: number;
  /** What it adds to a batch's body, with its comma. */
  bytes: number;
  warnings: string[];
}

/** Checks an event by the service's own rules, so that a fault names the input's line and not a batch's. */
export function outgoing(fields: Record<string, unknown>, line: number): Outgoing {
  const warnings: string[] = [];
  const { truncated, cutDigest: _, ...message } = readEvent(fields, (warning) => warnings.push(warning));
  if (truncated) warnings.push("content is over 64 KiB and will be cut");
  // The service must make the cut itself, to mark it.
  const event = truncated ? { ...message, content: wholeContent(fields) } : message;
  const bytes = Buffer.byteLength(JSON.stringify(event)) + 1;
  if (bytes >= LIMITS.bodyBytes) {
    throw new Refusal("body_too_large", `the message is over ${LIMITS.bodyBytes / MiB} MiB`);
  }
  return { event, line, bytes, warnings };
}

/** Gives the messages that each chunk completes. Those before a fault are given before it is thrown. */
export async function* readEvents(chunks: AsyncIterable<Buffer>): AsyncGenerator<Outgoing[], void> {
  const reader = new ObjectReader();
  for await (const text of decode(chunks)) {
    const messages: Outgoing[] = [];
    try {
      reader.push(text, ({ value, line }) => messages.push(outgoing(value, line)));
    } catch (error) {
      yield messages;
      throw error;
    }
    yield messages;
  }
  reader.end();
}

async function* decode(chunks: AsyncIterable<Buffer>): AsyncGenerator<string, void> {
  let decoder: ReturnType<typeof strictDecoder> | undefined;
  let unread: Buffer = Buffer.alloc(0);
  let text = "";
  let line = 1;
  try {
    for await (const chunk of chunks) {
      unread = unread.length === 0 ? chunk : Buffer.concat([unread, chunk]);
      // A byte-order mark takes two bytes to recognise.
      if (!decoder && unread.length < 2) continue;
      decoder ??= strictDecoder(unread);
      // Line by line, since the decoder does not say where a bad byte is.
      while (unread.length > 0) {
        const end = unread.indexOf(LINE_FEED) + 1 || unread.length;
        const piece = decoder(unread.subarray(0, end), false);
        if (piece.includes("\n")) line++;
        text += piece;
        unread = unread.subarray(end);
      }
      yield text;
      text = "";
    }
    yield (decoder ?? strictDecoder(unread))(unread, true);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    yield text;
    throw new Refusal(error.code, `line ${line}: ${error.message}`, { line });
  }
}
