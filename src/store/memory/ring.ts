import { CHANNEL_COST, decodeMessage, encodeMessage, type NewMessage, overheadOf } from "../../window/message.ts";
import type { LossCause, StoreOptions } from "../../window/store.ts";
import { Channel, type Entry } from "./channel.ts";

const GONE = new Uint8Array(0);

/** The messages of one tenant, bounded in bytes overall and in number on each channel. It has no clock or timer. */
export class Ring {
  readonly channels = new Map<string, Channel>();
  currentSeq = 0;
  bytes = 0;
  readonly #options: StoreOptions;
  #oldest: Entry | undefined;
  #newest: Entry | undefined;

  constructor(options: StoreOptions) {
    this.#options = options;
  }

  /** Stores all but the duplicates, and gives the channels that got any. `receivedAt` never goes back. */
  append(messages: readonly NewMessage[], receivedAt: number): string[] {
    const posted = new Set<string>();
    for (const message of messages) {
      const channel = this.#channel(message.channelId);
      if (isDuplicate(message, channel)) continue;
      posted.add(channel.id);
      this.#store(message, channel, receivedAt);
    }
    return [...posted];
  }

  expire(now: number): void {
    const cutoff = now - this.#options.ttlMs;
    while (this.#oldest && this.#oldest.receivedAt <= cutoff) this.#lose(this.#oldest, "expiry");
  }

  retain(channelId: string): void {
    this.#channel(channelId).isRetained = true;
  }

  release(channelId: string): void {
    const channel = this.#channel(channelId);
    channel.isRetained = false;
    this.#forgetIfUnused(channel);
  }

  erase(channelId: string): void {
    const channel = this.channels.get(channelId);
    while (channel?.oldest) this.#unlink(channel.oldest);
    this.channels.delete(channelId);
  }

  #store({ cutDigest, ...message }: NewMessage, channel: Channel, receivedAt: number): void {
    const seq = ++this.currentSeq;
    const json = encodeMessage({ windowSeq: seq, receivedAt: new Date(receivedAt).toISOString(), ...message });
    const { messageId, target, senderId } = message;
    this.#link({
      seq,
      receivedAt,
      json,
      cost: json.length + overheadOf(message),
      channel,
      messageId,
      cutDigest,
      audience: target === undefined ? undefined : { target, senderId },
      older: this.#newest,
      newer: undefined,
      olderInChannel: channel.newest,
      newerInChannel: undefined,
    });
    if (message.channelName !== null && message.channelName !== channel.name) channel.name = message.channelName;
    channel.lastSeq = seq;
    channel.lastActivityMs = receivedAt;

    if (channel.oldest && channel.count > this.#options.channelCapacity) this.#lose(channel.oldest, "capacity");
    while (this.#oldest && this.bytes > this.#options.maxBytes) this.#lose(this.#oldest, "bytes");
  }

  #channel(id: string): Channel {
    let channel = this.channels.get(id);
    if (!channel) {
      channel = new Channel(id);
      this.channels.set(id, channel);
    }
    return channel;
  }

  #lose(entry: Entry, cause: LossCause): void {
    if (cause === "expiry") entry.channel.lastExpired = entry.seq;
    else entry.channel.lastEvicted = entry.seq;
    this.#unlink(entry);
    this.#forgetIfUnused(entry.channel);
    this.#options.onLoss?.(cause, 1);
  }

  #forgetIfUnused(channel: Channel): void {
    if (channel.count === 0 && !channel.isRetained) this.channels.delete(channel.id);
  }

  #link(entry: Entry): void {
    const { channel, older, olderInChannel } = entry;
    if (older) older.newer = entry;
    else this.#oldest = entry;
    this.#newest = entry;
    if (olderInChannel) olderInChannel.newerInChannel = entry;
    else channel.oldest = entry;
    channel.newest = entry;
    if (entry.messageId !== undefined) {
      channel.latestById ??= new Map();
      channel.latestById.set(entry.messageId, entry);
    }
    this.bytes += entry.cost + (channel.count++ === 0 ? CHANNEL_COST : 0);
  }

  #unlink(entry: Entry): void {
    const { channel, older, newer, newerInChannel, messageId } = entry;
    if (older) older.newer = newer;
    else this.#oldest = newer;
    if (newer) newer.older = older;
    else this.#newest = older;
    channel.oldest = newerInChannel;
    if (newerInChannel) newerInChannel.olderInChannel = undefined;
    else channel.newest = channel.latestById = undefined;
    if (messageId !== undefined && channel.latestById?.get(messageId) === entry) channel.latestById.delete(messageId);
    // Dead objects in the old generation, such as a Map's former tables, may still refer to the entry.
    // What it refers to would then wait for a full collection.
    entry.older = entry.newer = entry.newerInChannel = undefined;
    entry.json = GONE;
    this.bytes -= entry.cost + (--channel.count === 0 ? CHANNEL_COST : 0);
  }
}

// Qhorus overwrites a last-write channel under the same messageId, so the content decides.
function isDuplicate(message: NewMessage, channel: Channel): boolean {
  const held = message.messageId === undefined ? undefined : channel.latestById?.get(message.messageId);
  return (
    held !== undefined && held.cutDigest === message.cutDigest && decodeMessage(held.json).content === message.content
  );
}
