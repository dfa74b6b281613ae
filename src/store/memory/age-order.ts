import type { Entry } from "./channel.ts";

/** The messages of all channels, in the order in which expiry and the byte bound take them. */
export class AgeOrder {
  oldest: Entry | undefined;
  #newest: Entry | undefined;

  has(entry: Entry): boolean {
    return entry === this.oldest || entry.older !== undefined;
  }

  /** Takes the newest message, or a former pin, which belongs at the old end. */
  add(entry: Entry): void {
    let newer = entry.seq > (this.#newest?.seq ?? 0) ? undefined : this.oldest;
    while (newer && newer.seq < entry.seq) newer = newer.newer;
    this.#join(newer ? newer.older : this.#newest, entry);
    this.#join(entry, newer);
  }

  remove(entry: Entry): void {
    if (this.has(entry)) this.#join(entry.older, entry.newer);
    entry.older = entry.newer = undefined;
  }

  #join(older: Entry | undefined, newer: Entry | undefined): void {
    if (older) older.newer = newer;
    else this.oldest = newer;
    if (newer) newer.older = older;
    else this.#newest = older;
  }
}
