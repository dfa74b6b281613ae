import type { WindowMessage } from "../../protocol/types.ts";
import type { MessageJson } from "../../window/message.ts";

/** A held message. It is in its channel's list, and in the ring's unless it is a pin that has outlived its turn there. */
export interface Entry {
  readonly seq: number;
  readonly receivedAt: number;
  json: MessageJson;
  /** The length of `json`, which a read can then leave untouched. */
  size: number;
  parsed: WindowMessage | undefined;
  readonly cost: number;
  readonly channel: Channel;
  readonly messageId: string | undefined;
  readonly cutDigest: string | undefined;
  readonly audience: { readonly target: string; readonly senderId: string } | undefined;
  older: Entry | undefined;
  newer: Entry | undefined;
  olderInChannel: Entry | undefined;
  newerInChannel: Entry | undefined;
}

export class Channel {
  readonly id: string;
  /** The counter when it was made, which tells it from a deleted channel of the same id. */
  readonly madeAt: number;
  name: string | null = null;
  /** Pins included. */
  count = 0;
  pins: Entry[] | undefined;
  oldest: Entry | undefined;
  newest: Entry | undefined;
  latestById: Map<string, Entry> | undefined;
  lastSeq = 0;
  lastActivityMs = 0;
  lastEvicted = -1;
  lastExpired = -1;
  /** Some agent reads it, so its marks must outlive its messages. */
  isRetained = false;

  constructor(id: string, madeAt: number) {
    this.id = id;
    this.madeAt = madeAt;
  }

  get unpinnedCount(): number {
    return this.count - (this.pins?.length ?? 0);
  }

  oldestUnpinned(): Entry | undefined {
    let entry = this.oldest;
    while (entry && this.pins?.includes(entry)) entry = entry.newerInChannel;
    return entry;
  }

  find(seq: number): Entry | undefined {
    let entry = this.newest;
    while (entry && entry.seq > seq) entry = entry.olderInChannel;
    return entry?.seq === seq ? entry : undefined;
  }

  add(entry: Entry): void {
    entry.olderInChannel = this.newest;
    if (this.newest) this.newest.newerInChannel = entry;
    else this.oldest = entry;
    this.newest = entry;
    this.count++;
    if (entry.messageId === undefined) return;
    this.latestById ??= new Map();
    this.latestById.set(entry.messageId, entry);
  }

  remove(entry: Entry): void {
    const { olderInChannel, newerInChannel, messageId } = entry;
    if (olderInChannel) olderInChannel.newerInChannel = newerInChannel;
    else this.oldest = newerInChannel;
    if (newerInChannel) newerInChannel.olderInChannel = olderInChannel;
    else this.newest = olderInChannel;
    entry.olderInChannel = entry.newerInChannel = undefined;
    if (messageId !== undefined && this.latestById?.get(messageId) === entry) this.latestById.delete(messageId);
    if (--this.count === 0) this.latestById = undefined;
  }
}
