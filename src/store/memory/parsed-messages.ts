import { LRUCache } from "lru-cache";
import type { WindowMessage } from "../../protocol/types.ts";
import { decodeMessage, parsedBytes } from "../../window/message.ts";
import type { Entry } from "./channel.ts";

/** Gives the same object for a message from turn to turn, which lets the briefing keep what it found out about it. */
export class ParsedMessages {
  readonly #cache: LRUCache<Entry, WindowMessage>;

  constructor(maxSize: number) {
    this.#cache = new LRUCache({ maxSize, sizeCalculation: (_message, { json }) => parsedBytes(json.length) });
  }

  readonly of = (entry: Entry): WindowMessage => {
    let message = this.#cache.get(entry);
    if (!message) {
      message = decodeMessage(entry.json);
      this.#cache.set(entry, message);
    }
    return message;
  };

  clear(): void {
    this.#cache.clear();
  }

  drop(entry: Entry): void {
    this.#cache.delete(entry);
  }
}
