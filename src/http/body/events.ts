import { TypeCompiler } from "@sinclair/typebox/compiler";
import { LIMITS } from "../../protocol/limits.ts";
import { invalidField, printableKey, Refusal } from "../../protocol/problem.ts";
import { QhorusEvent } from "../../protocol/schemas.ts";
import type { NewMessage } from "../../window/message.ts";
import { normalise, type Warn } from "../../window/normalise.ts";
import { refusalOf } from "../validation.ts";
import { bodyDecoder } from "./decode.ts";
import { ObjectReader, type PlacedObject } from "./object-reader.ts";

const schema = TypeCompiler.Compile(QhorusEvent);
const KEY_BY_FOLDED = new Map(Object.keys(QhorusEvent.properties).map((key) => [key.toLowerCase(), key]));
/** Qhorus would not send a refused post again, so a fault in one of these costs only the field. */
const DISPENSABLE = new Set(["channelName", "topic", "actorType", "occurredAt", "pinnedUntil", "replaces"]);
/** Earlier releases took posts with any spelling of these, so a wrong one cannot be a reason to refuse. */
const LATE_KEYS = [
  { key: "pinnedUntil", spellings: /^pin(n?ed)?-?((un)?till?|for|to)?$/ },
  { key: "replaces", spellings: /^replace[sd]?(id|seq)?$/ },
].map(({ key, spellings }) => ({
  key,
  spellings: new RegExp(`${spellings.source}|^(${slipsOf(key.toLowerCase())})$`),
}));

export interface Batch {
  messages: NewMessage[];
  /** Where each of them stands in the body, as a warning names it. */
  places: string[];
  ignored: number;
  warnings: string[];
}

/** Reads the body of a post to the ingest route: all of it, or a `Refusal`. */
export function readBatch(chunks: readonly Buffer[], contentType?: string): Batch {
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
  const [reader, decode] = [new ObjectReader(), bodyDecoder(chunks, contentType)];
  // As one string, a large body would take twice its size again, until the next full collection.
  let part = "";
  for (const [index, chunk] of chunks.entries()) {
    const isLast = index === chunks.length - 1;
    part += decode(chunk, isLast);
    if (part.length < reader.heldChars && !isLast) continue;
    reader.push(part, take);
    part = "";
  }
  reader.end();
  return batch;
}

export function readEvent(fields: Record<string, unknown>, warn: Warn): NewMessage {
  for (const key in fields) if (!(key in QhorusEvent.properties)) checkSpelling(key, warn);
  while (!schema.Check(fields)) {
    const refusal = refusalOf(schema.Errors(fields), true);
    const { field = "" } = refusal.place;
    if (!DISPENSABLE.has(field)) throw refusal;
    warn(`${field} was dropped: ${refusal.message}`);
    delete fields[field];
  }
  return normalise(fields, warn);
}

/** A pattern for one letter missing, wrong, added or swapped. Two would take "replies" for "replaces". */
function slipsOf(word: string): string {
  const slipAt = (letter: string, at: number) => {
    const next = word.charAt(at + 1);
    return `${word.slice(0, at)}((.?|.${letter}|${letter}.)${next}|${next}${letter})${word.slice(at + 2)}`;
  };
  return [...word].map(slipAt).join("|");
}

function checkSpelling(key: string, warn: Warn): void {
  const folded = key.replace(/[\s_]+/g, "").toLowerCase();
  const late = LATE_KEYS.find(({ spellings }) => spellings.test(folded));
  const meant = KEY_BY_FOLDED.get(folded);
  if (late) warn(`${printableKey(key)} was dropped: it is not a field; spell it "${late.key}"`);
  // Dropping "Target" as an unknown key would show a private message to the whole channel.
  else if (meant) throw invalidField(printableKey(key), `is not a field; spell it "${meant}"`);
}
