import { LRUCache } from "lru-cache";
import { AnalysedMessage, analysisBytes } from "../../briefing/analysis.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import { decodeMessage } from "../message.ts";
import type { Held } from "./messages.ts";

/** Keeps messages parsed, with what briefings have found out about them. Without it a briefing is ten times slower. */
export class ParsedMessages {
  readonly #cache: LRUCache<Held, { message: WindowMessage; isDemoted: boolean }>;

  constructor(maxBytes: number) {
    this.#cache = new LRUCache({
      maxSize: Math.ceil(maxBytes),
      sizeCalculation: ({ message }, { json }) => json.length + analysisBytes(message),
    });
  }

  /** With `isDemoted`, it is marked as an agent's whatever it claims. */
  of(held: Held, isDemoted: boolean): WindowMessage {
    const known = this.#cache.get(held);
    if (known?.isDemoted === isDemoted) return known.message;
    const stored = decodeMessage(held.json);
    const message = new AnalysedMessage(isDemoted ? { ...stored, actorType: "AGENT" } : stored);
    this.#cache.set(held, { message, isDemoted });
    return message;
  }

  drop(held: Held): void {
    this.#cache.delete(held);
  }
}
