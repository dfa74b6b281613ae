import { LIMITS } from "../../protocol/limits.ts";
import type { Channel, Entry } from "./channel.ts";

/** Which of a tenant's messages are pinned, and until when. */
export class Pins {
  readonly #until = new Map<Entry, number>();
  readonly #maxBytes: number;
  #bytes = 0;
  /** No pin lapses before this. */
  #firstLapse = Infinity;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  has(entry: Entry): boolean {
    return this.#until.has(entry);
  }

  hasRoom(channel: Channel, cost: number): boolean {
    return (channel.pins?.length ?? 0) < LIMITS.pinsPerChannel && this.#bytes + cost <= this.#maxBytes;
  }

  add(entry: Entry, until: number): void {
    this.#until.set(entry, until);
    entry.channel.pins = [...(entry.channel.pins ?? []), entry];
    this.#bytes += entry.cost;
    this.#firstLapse = Math.min(this.#firstLapse, until);
  }

  /** Gives whether it was pinned. */
  remove(entry: Entry): boolean {
    if (!this.#until.delete(entry)) return false;
    entry.channel.pins = entry.channel.pins?.filter((pin) => pin !== entry);
    this.#bytes -= entry.cost;
    return true;
  }

  /** Those whose time is up, and those nearest to it where the byte bound was lowered. The caller removes them. */
  due(now: number): Entry[] {
    if (now < this.#firstLapse && this.#bytes <= this.#maxBytes) return [];
    const due: Entry[] = [];
    let excess = this.#bytes - this.#maxBytes;
    this.#firstLapse = Infinity;
    for (const [entry, until] of [...this.#until].sort((a, b) => a[1] - b[1])) {
      if (until > now && excess <= 0) {
        this.#firstLapse = until;
        break;
      }
      due.push(entry);
      excess -= entry.cost;
    }
    return due;
  }
}
