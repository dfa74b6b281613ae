import { TypeCompiler } from "@sinclair/typebox/compiler";
import { LIMITS } from "../../protocol/limits.ts";
import { invalidField, printableKey, Refusal } from "../../protocol/problem.ts";
import { QhorusEvent } from "../../protocol/schemas.ts";
import type { NewMessage } from "../../window/message.ts";
import { normalise, type Warn } from "../../window/normalise.ts";
import { refusalOf } from "../validation.ts";
import { ObjectReader } from "./object-reader.ts";

const schema = TypeCompiler.Compile(QhorusEvent);
const KEY_BY_FOLDED = new Map(Object.keys(QhorusEvent.properties).map((key) => [key.toLowerCase(), key]));
/** Qhorus would not send a refused post again, so a fault in one of these costs only the field. */
const DISPENSABLE = new Set(["channelName", "topic", "actorType", "occurredAt", "pinnedUntil", "replaces"]);

export interface Batch {
  messages: NewMessage[];
  ignored: number;
  warnings: string[];
}

/** Reads the body of a post to the ingest route: all of it, or a `Refusal`. */
export function readBatch(text: string): Batch {
  const batch: Batch = { messages: [], ignored: 0, warnings: [] };
  const reader = new ObjectReader();
  reader.push(text, ({ value, index, line }) => {
    if (index === LIMITS.batchMessages) {
      throw new Refusal("limit_exceeded", `a batch may hold at most ${LIMITS.batchMessages} messages`);
    }
    const message = readEvent(value, (warning) => batch.warnings.push(`index ${index}, line ${line}: ${warning}`));
    if (message.messageType === "EVENT") batch.ignored++;
    else batch.messages.push(message);
  });
  reader.end();
  const unlisted = batch.warnings.splice(LIMITS.warnings).length;
  if (unlisted > 0) batch.warnings.push(`and ${unlisted} more warnings`);
  return batch;
}

export function readEvent(fields: Record<string, unknown>, warn: Warn): NewMessage {
  for (const key in fields) if (!(key in QhorusEvent.properties)) refuseMisspelling(key);
  while (!schema.Check(fields)) {
    const refusal = refusalOf(schema.Errors(fields), true);
    const { field = "" } = refusal.place;
    if (!DISPENSABLE.has(field)) throw refusal;
    warn(`${field} was dropped: ${refusal.message}`);
    delete fields[field];
  }
  return normalise(fields, warn);
}

// Dropping "Target" as an unknown key would show a private message to the whole channel.
function refuseMisspelling(key: string): void {
  const meant = KEY_BY_FOLDED.get(key.replace(/[\s_]+/g, "").toLowerCase());
  if (meant) throw invalidField(printableKey(key), `is not a field; spell it "${meant}"`);
}
