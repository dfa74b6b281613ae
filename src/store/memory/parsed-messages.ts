import { LRUCache } from "lru-cache";
import type { WindowMessage } from "../../protocol/types.ts";
import { messageForViews, parsedBytes } from "../../window/message.ts";
import type { Entry } from "./channel.ts";

/** Bounds the messages that are kept parsed. Those parsed first go first, since noting each use would cost a turn a tenth more. */
export class ParsedMessages {
  readonly #cache: LRUCache<Entry, WindowMessage>;

  constructor(maxSize: number) {
    this.#cache = new LRUCache({
      maxSize,
      sizeCalculation: (message, { size }) => parsedBytes(message, size),
      onInsert: (message, entry) => {
        entry.parsed = message;
      },
      dispose: (_message, entry) => {
        entry.parsed = undefined;
      },
    });
  }

  of(entries: readonly Entry[]): WindowMessage[] {
    const messages = new Array<WindowMessage>(entries.length);
    for (let place = 0; place < entries.length; place++) {
      const entry = entries[place] as Entry;
      messages[place] = entry.parsed ?? this.#parse(entry);
    }
    return messages;
  }

  clear(): void {
    this.#cache.clear();
  }

  drop(entry: Entry): void {
    if (entry.parsed) this.#cache.delete(entry);
  }

  #parse(entry: Entry): WindowMessage {
    const message = messageForViews(entry.json);
    this.#cache.set(entry, message);
    return message;
  }
}
