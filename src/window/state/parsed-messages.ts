import { LRUCache } from "lru-cache";
import { AnalysedMessage, analysisBytes } from "../../briefing/analysis.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import { decodeMessage } from "../message.ts";
import type { Held } from "./messages.ts";

/** A message that only claims to be a person's is marked as an agent's. */
export function parseMessage({ json, claimsPerson }: Held, isPerson: boolean): WindowMessage {
  const stored = decodeMessage(json);
  return claimsPerson && !isPerson ? { ...stored, actorType: "AGENT" } : stored;
}

/** Keeps messages parsed, with what briefings have found out about them. Without it a briefing is ten times slower. */
export class ParsedMessages {
  readonly #cache: LRUCache<Held, { message: WindowMessage; isPerson: boolean }>;

  constructor(maxBytes: number) {
    this.#cache = new LRUCache({
      maxSize: Math.ceil(maxBytes),
      sizeCalculation: ({ message }, { json }) => json.length + analysisBytes(message),
    });
  }

  of(held: Held, isPerson: boolean): WindowMessage {
    const known = this.#cache.get(held);
    if (known?.isPerson === isPerson) return known.message;
    const message = new AnalysedMessage(parseMessage(held, isPerson));
    this.#cache.set(held, { message, isPerson });
    return message;
  }

  drop(held: Held): void {
    this.#cache.delete(held);
  }
}
