import { LIMITS } from "../../protocol/limits.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import { isCopy, mayReplace, NOT_PINNED, NOT_REPLACING, PIN_SHARE } from "../../window/admission.ts";
import {
  CHANNEL_COST,
  decodeMessage,
  encodeMessage,
  type MessageJson,
  type NewMessage,
  overheadOf,
} from "../../window/message.ts";
import type { LossCause, Outcome, StoreOptions } from "../../window/store.ts";
import { AgeOrder } from "./age-order.ts";
import { Channel, type Entry } from "./channel.ts";
import type { Journal } from "./journal.ts";
import type { ParsedMessages } from "./parsed-messages.ts";
import { Pins } from "./pins.ts";

const GONE = new Uint8Array(0);
const utf8 = new TextDecoder();

type MessageRecord = WindowMessage & Pick<NewMessage, "cutDigest">;
export type ChannelRecord = Pick<Channel, "id" | "name" | "lastSeq" | "lastActivityMs" | "lastEvicted" | "lastExpired">;

/** The messages of one tenant, bounded in bytes overall and in number on each channel. It has no clock or timer. */
export class Ring {
  readonly channels = new Map<string, Channel>();
  currentSeq = 0;
  bytes = 0;
  readonly #options: StoreOptions;
  readonly #journal: Journal;
  readonly #parsed: ParsedMessages;
  readonly #byAge = new AgeOrder();
  readonly #pins: Pins;

  constructor(options: StoreOptions, journal: Journal, parsed: ParsedMessages) {
    this.#options = options;
    this.#journal = journal;
    this.#parsed = parsed;
    this.#pins = new Pins(options.maxBytes * PIN_SHARE);
  }

  /** Stores the message unless it is a duplicate. `now` never goes back, and `settle` has had it. */
  append(message: NewMessage, now: number, receivedAt: string): Outcome {
    const channel = this.#channel(message.channelId);
    const original = originalOf(message, channel);
    if (original) return { windowSeq: original.seq, isDuplicate: true, warnings: [] };

    const warnings: string[] = [];
    const record: MessageRecord = { windowSeq: ++this.currentSeq, receivedAt, ...message };
    const earlier = message.replaces === undefined ? undefined : channel.find(message.replaces);
    if (earlier && mayReplace(message, decodeMessage(earlier.json))) {
      this.#unpin(earlier);
    } else if (message.replaces !== undefined) {
      record.replaces = undefined;
      warnings.push(NOT_REPLACING);
    }
    const entry = this.#link(record, plainJsonOf(record), now, channel);
    if (message.pinnedUntil !== undefined) {
      if (this.#pins.hasRoom(channel, entry.cost)) this.#pin(entry, message.pinnedUntil);
      else warnings.push(NOT_PINNED);
    }
    channel.name = message.channelName ?? channel.name;
    channel.lastSeq = entry.seq;
    channel.lastActivityMs = now;
    this.#noteMessage(entry);
    this.#noteChannel(channel);
    this.#trim(now, [channel]);
    return { windowSeq: entry.seq, isDuplicate: false, warnings };
  }

  /** Ends the pins and removes the messages whose time is up. `crowded` channels may be over their capacity. */
  settle(now: number, crowded: Iterable<Channel> = []): void {
    const due = this.#pins.due(now);
    for (const entry of due) this.#unpin(entry);
    this.#trim(now, [...crowded, ...due.map(({ channel }) => channel)]);
  }

  retain(channelId: string): void {
    this.#channel(channelId).isRetained = true;
  }

  release(channelId: string): void {
    const channel = this.#channel(channelId);
    channel.isRetained = false;
    this.#noteChannel(channel);
  }

  /** For a channel that nobody retains. */
  erase(channelId: string): void {
    const channel = this.channels.get(channelId);
    while (channel?.oldest) this.#unlink(channel.oldest);
  }

  restoreChannel({ id, ...marks }: ChannelRecord): void {
    Object.assign(this.#channel(id), marks);
  }

  /** Messages must come oldest first. */
  restoreMessage(stored: Uint8Array): void {
    const record: MessageRecord = decodeMessage(stored);
    // Encoding every message again would double the time of a start.
    const json = record.cutDigest === undefined && record.pinnedUntil === undefined ? stored : plainJsonOf(record);
    const entry = this.#link(record, json, Date.parse(record.receivedAt), this.#channel(record.channelId));
    if (record.pinnedUntil !== undefined) this.#pin(entry, record.pinnedUntil);
  }

  #channel(id: string): Channel {
    let channel = this.channels.get(id);
    if (!channel) {
      channel = new Channel(id, this.currentSeq);
      this.channels.set(id, channel);
    }
    return channel;
  }

  #trim(now: number, crowded: Channel[]): void {
    const { ttlMs, channelCapacity, maxBytes } = this.#options;
    this.#loseOldestWhile("expiry", ({ receivedAt }) => receivedAt <= now - ttlMs);
    for (const channel of crowded) {
      while (channel.unpinnedCount > channelCapacity) this.#lose(channel.oldestUnpinned() as Entry, "capacity");
    }
    this.#loseOldestWhile("bytes", () => this.bytes > maxBytes);
  }

  #loseOldestWhile(cause: LossCause, mustGo: (oldest: Entry) => boolean): void {
    for (let entry = this.#byAge.oldest; entry && mustGo(entry); entry = this.#byAge.oldest) {
      if (this.#pins.has(entry)) this.#byAge.remove(entry);
      else this.#lose(entry, cause);
    }
  }

  #lose(entry: Entry, cause: LossCause): void {
    // A former pin lies below the mark, which must not fall.
    const mark = cause === "expiry" ? "lastExpired" : "lastEvicted";
    entry.channel[mark] = Math.max(entry.channel[mark], entry.seq);
    this.#unlink(entry);
    this.#options.onLoss?.(cause, 1);
  }

  #pin(entry: Entry, pinnedUntil: string): void {
    this.#pins.add(entry, Date.parse(pinnedUntil));
    this.#restamp(entry, pinnedUntil);
  }

  #unpin(entry: Entry): void {
    if (!this.#pins.remove(entry)) return;
    if (!this.#byAge.has(entry)) this.#byAge.add(entry);
    this.#restamp(entry, undefined);
    this.#noteMessage(entry);
  }

  #restamp(entry: Entry, pinnedUntil: string | undefined): void {
    this.#parsed.drop(entry);
    entry.json = encodeMessage({ ...decodeMessage(entry.json), pinnedUntil });
    entry.size = entry.json.length;
  }

  #link(record: MessageRecord, json: MessageJson, receivedAt: number, channel: Channel): Entry {
    const { windowSeq, messageId, target, senderId, cutDigest } = record;
    const entry: Entry = {
      seq: windowSeq,
      size: json.length,
      parsed: undefined,
      audience: target === undefined ? undefined : { target, senderId },
      olderInChannel: undefined,
      json,
      receivedAt,
      cost: json.length + overheadOf(record),
      channel,
      messageId,
      cutDigest,
      older: undefined,
      newer: undefined,
      newerInChannel: undefined,
    };
    this.bytes += entry.cost + (channel.count === 0 ? CHANNEL_COST : 0);
    channel.add(entry);
    this.#byAge.add(entry);
    return entry;
  }

  #unlink(entry: Entry): void {
    const { channel } = entry;
    this.#pins.remove(entry);
    this.#byAge.remove(entry);
    this.#parsed.drop(entry);
    channel.remove(entry);
    // Dead objects in the old generation, such as a Map's former tables, may still refer to the entry.
    // Its bytes would then wait for a full collection.
    entry.json = GONE;
    this.bytes -= entry.cost + (channel.count === 0 ? CHANNEL_COST : 0);
    this.#journal.delete("message", entry.seq);
    this.#noteChannel(channel);
  }

  #noteMessage({ seq, json, cutDigest }: Entry): void {
    this.#journal.put("message", seq, () =>
      cutDigest ? JSON.stringify({ ...decodeMessage(json), cutDigest }) : utf8.decode(json),
    );
  }

  /** Forgets a channel that has neither messages nor readers. */
  #noteChannel(channel: Channel): void {
    if (channel.count > 0 || channel.isRetained) {
      this.#journal.put("channel", channel.id, () => JSON.stringify(recordOf(channel)));
      return;
    }
    this.channels.delete(channel.id);
    this.#journal.delete("channel", channel.id);
  }
}

/** As readers get the message while it is not pinned. */
function plainJsonOf(record: MessageRecord): MessageJson {
  return encodeMessage({ ...record, cutDigest: undefined, pinnedUntil: undefined } as WindowMessage);
}

function recordOf({ id, name, lastSeq, lastActivityMs, lastEvicted, lastExpired }: Channel): ChannelRecord {
  return { id, name, lastSeq, lastActivityMs, lastEvicted, lastExpired };
}

function originalOf(message: NewMessage, channel: Channel): Entry | undefined {
  const latest = message.messageId === undefined ? undefined : channel.latestById?.get(message.messageId);
  if (!latest) return undefined;
  const repeats = (held: Entry) =>
    isCopy(message, { ...decodeMessage(held.json), cutDigest: held.cutDigest }, held === latest);
  if (repeats(latest)) return latest;
  let held = channel.newest;
  for (let left = LIMITS.lateCopyDepth; held && left > 0; held = held.olderInChannel, left--) {
    if (held.messageId === message.messageId && repeats(held)) return held;
  }
  return undefined;
}
