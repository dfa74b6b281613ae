import { CHANNEL_COST, contentEnding, messageCost, type PreparedMessage, pieceText } from "../../window/message.ts";
import type { LossCause, StoreOptions } from "../../window/store.ts";

/** A held message. It is in two lists, the ring's and its channel's, and only ever leaves as its channel's oldest. */
export interface Entry {
  readonly seq: number;
  readonly receivedAt: number;
  readonly piece: Buffer;
  readonly cost: number;
  readonly channel: Channel;
  readonly messageId: string | undefined;
  readonly cutDigest: string;
  readonly audience: { readonly target: string; readonly senderId: string } | undefined;
  older: Entry | undefined;
  newer: Entry | undefined;
  olderInChannel: Entry | undefined;
  newerInChannel: Entry | undefined;
}

export class Channel {
  readonly id: string;
  name: string | null = null;
  count = 0;
  oldest: Entry | undefined;
  newest: Entry | undefined;
  latestById: Map<string, Entry> | undefined;
  lastSeq = 0;
  lastActivityMs = 0;
  lastEvicted = -1;
  lastExpired = -1;
  /** Some agent reads it, so its marks must outlive its messages. */
  isRetained = false;

  constructor(id: string) {
    this.id = id;
  }
}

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

  /** Stores the message and gives true, unless it is a duplicate. `receivedAt` never goes back. */
  append(message: PreparedMessage, receivedAt: number, receivedAtText: string): boolean {
    const channel = this.#channel(message.channelId);
    if (isDuplicate(message, channel)) return false;

    const seq = ++this.currentSeq;
    const piece = ownBuffer(pieceText(message, seq, receivedAtText));
    const { messageId, target, senderId } = message;
    this.#link({
      seq,
      receivedAt,
      piece,
      cost: messageCost(message, piece.length),
      channel,
      messageId,
      cutDigest: message.cutDigest,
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
    return true;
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
    // A dead entry in the old generation would otherwise keep all its young successors from being collected early.
    entry.newer = entry.newerInChannel = undefined;
    this.bytes -= entry.cost + (--channel.count === 0 ? CHANNEL_COST : 0);
  }
}

// Qhorus overwrites a last-write channel under the same messageId, so the content decides.
function isDuplicate(message: PreparedMessage, channel: Channel): boolean {
  const held = message.messageId === undefined ? undefined : channel.latestById?.get(message.messageId);
  if (!held || held.cutDigest !== message.cutDigest) return false;
  const ending = Buffer.from(contentEnding(message));
  return held.piece.subarray(-ending.length).equals(ending);
}

/** Not from Node's pool, where one long-lived message would keep a whole slab of dead ones alive. */
function ownBuffer(text: string): Buffer {
  const buffer = Buffer.allocUnsafeSlow(Buffer.byteLength(text));
  buffer.write(text);
  return buffer;
}
