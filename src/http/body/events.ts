import { TypeCompiler } from "@sinclair/typebox/compiler";
import { distance } from "fastest-levenshtein";
import { LIMITS } from "../../protocol/limits.ts";
import { invalidField, printableKey, Refusal } from "../../protocol/problem.ts";
import { QhorusEvent } from "../../protocol/schemas.ts";
import type { NewMessage } from "../../window/message.ts";
import { normalise, type Warn } from "../../window/normalise.ts";
import { refusalOf } from "../validation.ts";
import { ObjectReader, type PlacedObject } from "./object-reader.ts";

const schema = TypeCompiler.Compile(QhorusEvent);
const KEY_BY_FOLDED = new Map(Object.keys(QhorusEvent.properties).map((key) => [key.toLowerCase(), key]));
/** Qhorus would not send a refused post again, so a fault in one of these costs only the field. */
const DISPENSABLE = new Set(["channelName", "topic", "actorType", "occurredAt", "payload", "pinnedUntil", "replaces"]);
/** A misspelling of one of these costs a warning, and never the message. */
const WARNED_KEYS = ["payload", "pinnedUntil", "replaces"];

export interface Batch {
  messages: NewMessage[];
  /** Where each of them stands in the body, as a warning names it. */
  places: string[];
  ignored: number;
  warnings: string[];
}

/** Reads the body of a post to the ingest route: all of it, or a `Refusal`. */
export function readBatch(text: string): Batch {
  const batch: Batch = { messages: [], places: [], ignored: 0, warnings: [] };
  const take = ({ value, index, line }: PlacedObject) => {
    if (index === LIMITS.batchMessages) {
      throw new Refusal("limit_exceeded", `a batch may hold at most ${LIMITS.batchMessages} messages`);
    }
    const place = `index ${index}, line ${line}`;
    const message = readEvent(value, (warning) => batch.warnings.push(`${place}: ${warning}`));
    if (message.messageType === "EVENT") {
      batch.ignored++;
      return;
    }
    batch.messages.push(message);
    batch.places.push(place);
  };
  const reader = new ObjectReader();
  reader.push(text, take);
  reader.end();
  return batch;
}

export function readEvent(fields: Record<string, unknown>, warn: Warn): NewMessage {
  for (const key in fields) if (!Object.hasOwn(QhorusEvent.properties, key)) checkSpelling(key, warn);
  while (!schema.Check(fields)) {
    const refusal = refusalOf(schema.Errors(fields), true);
    const { field = "" } = refusal.place;
    if (!DISPENSABLE.has(field)) throw refusal;
    warn(`${field} was dropped: ${refusal.message}`);
    delete fields[field];
  }
  return normalise(fields, warn);
}

function checkSpelling(key: string, warn: Warn): void {
  const folded = key.replace(/[\s_]+/g, "").toLowerCase();
  const near = WARNED_KEYS.find((known) => distance(folded, known.toLowerCase()) <= known.length / 3);
  const meant = KEY_BY_FOLDED.get(folded);
  if (near) warn(`${printableKey(key)} was dropped: it is not a field; did you mean "${near}"?`);
  // Dropping "Target" as an unknown key would show a private message to the whole channel.
  else if (meant) throw invalidField(printableKey(key), `is not a field; spell it "${meant}"`);
}
