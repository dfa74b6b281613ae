import { isAscii } from "node:buffer";
import { LIMITS } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/problem.ts";
import { type PreparedMessage, prepare } from "../../window/message.ts";
import { normalise } from "../../window/normalise.ts";
import { decodeBody } from "./decode.ts";
import { describePlace, ObjectReader } from "./object-reader.ts";

export interface Batch {
  messages: PreparedMessage[];
  ignored: number;
  warnings: string[];
}

/** Reads the body of a post to the ingest route: all of it, or a `Refusal`. */
export function readBatch(bytes: Buffer, contentType?: string): Batch {
  const text = decodeBody(bytes, contentType);
  const unescaped = text.length === bytes.length && isAscii(bytes) ? "unescaped ASCII" : "unescaped";
  const batch: Batch = { messages: [], ignored: 0, warnings: [] };
  let warningCount = 0;
  const reader = new ObjectReader();
  reader.push(text, (event) => {
    if (event.index === LIMITS.batchMessages) {
      throw new Refusal("limit_exceeded", `a batch may hold at most ${LIMITS.batchMessages} messages`);
    }
    const message = normalise(event.value, (warning) => {
      if (++warningCount <= LIMITS.warnings) batch.warnings.push(`${describePlace(event)}: ${warning}`);
    });
    if (message.messageType === "EVENT") batch.ignored++;
    else batch.messages.push(prepare(message, event.hasEscapes ? "any" : unescaped));
  });
  reader.end();
  if (warningCount > LIMITS.warnings) batch.warnings.push(`and ${warningCount - LIMITS.warnings} more warnings`);
  return batch;
}

/** Reads a body that is one JSON object. An empty body is an empty object. */
export function readObject(bytes: Buffer, contentType?: string): Record<string, unknown> {
  const text = decodeBody(bytes, contentType);
  const first = text.trimStart().charAt(0);
  let object: Record<string, unknown> = {};
  if (first === "") return object;
  const notOneObject = () => new Refusal("invalid_json", "the body must be one JSON object", { line: 1 });
  if (first !== "{") throw notOneObject();
  const reader = new ObjectReader();
  reader.push(text, ({ value, index }) => {
    if (index > 0) throw notOneObject();
    object = value;
  });
  reader.end();
  return object;
}
