// Reads the fields of formats 1 and 2 as records. A field's name is one letter for its kind, and then its ids.
// Numbers in capitals are big-endian doubles, and `·` is the byte 254, which UTF-8 never contains.
import { decodeMulti } from "@msgpack/msgpack";
import type { Attempt, Field } from "./attempt.ts";

const ID_END = 254;
const DOUBLE_BYTES = 8;

export type NewRecord = [kind: string, key: string | number, value: object];

const text = (bytes: Uint8Array) => Buffer.from(bytes).toString();
const doubleAt = (bytes: Uint8Array, place: number) => Buffer.from(bytes).readDoubleBE(place * DOUBLE_BYTES);
const unpack = <Values>(bytes: Buffer) => [...decodeMulti(bytes, { rawStrings: true })] as Values;

/** Each method gives nothing for a field that the released service was about to clean up. */
export class OldFields {
  readonly #attempt: Attempt;
  readonly #deletedChannels: ReadonlySet<string>;
  readonly #channelsWithReaders = new Set<string>();

  constructor(attempt: Attempt, deletedChannels: ReadonlySet<string>) {
    this.#attempt = attempt;
    this.#deletedChannels = deletedChannels;
  }

  /** `a` agent: in MessagePack its channels, its distinct tags, and for each channel its tags' places, a byte each, from 1. */
  agent([name, value]: Field): NewRecord | undefined {
    const agentId = name.toString("utf8", 1);
    const [channelIds, tags, places] = unpack<[Uint8Array[], Uint8Array[], Uint8Array[]]>(value);
    const tagNames = tags.map(text);
    const grants = channelIds
      .map((id, at) => ({ channelId: text(id), tags: Array.from(places[at] ?? [], (place) => tagNames[place - 1]) }))
      .filter(({ channelId }) => !this.#deletedChannels.has(channelId));
    for (const { channelId } of grants) this.#channelsWithReaders.add(channelId);
    return grants.length > 0 ? ["agent", agentId, { agentId, grants }] : undefined;
  }

  /** `c` channel: COUNT, LAST SEQ, LAST TIME, EVICTED, EXPIRED, name. All agents must have been read before. */
  channel([field, value]: Field): NewRecord | undefined {
    const id = field.toString("utf8", 1);
    const [count, lastSeq, lastActivityMs, lastEvicted, lastExpired] = [0, 1, 2, 3, 4].map((at) => doubleAt(value, at));
    if (this.#deletedChannels.has(id) || (count === 0 && !this.#channelsWithReaders.has(id))) return undefined;
    const name = value.toString("utf8", 5 * DOUBLE_BYTES) || null;
    return ["channel", id, { id, name, lastSeq, lastActivityMs, lastEvicted, lastExpired }];
  }

  /** `m` SEQ: its JSON and a comma. `d` channel `·` messageId: the latest copy's SEQ, and a digest if its content was cut. */
  async message([, value]: Field): Promise<NewRecord | undefined> {
    const message = JSON.parse(value.toString("utf8", 0, value.length - 1));
    const { windowSeq, channelId, messageId, truncated } = message;
    if (this.#deletedChannels.has(channelId)) return undefined;
    if (truncated && messageId !== undefined) {
      const name = Buffer.concat([Buffer.from(`d${channelId}`), Buffer.of(ID_END), Buffer.from(messageId)]);
      const copy = await this.#attempt.run<Buffer | null>(["HGET", "messages", name]);
      if (copy && doubleAt(copy, 0) === windowSeq) message.cutDigest = copy.toString("utf8", DOUBLE_BYTES) || undefined;
    }
    return ["message", windowSeq, message];
  }

  /** `s` agent `·` key: REVISION, COST, its JSON. */
  session([name, value]: Field): NewRecord {
    const [agentId, sessionKey] = idsIn(name);
    const session = JSON.parse(value.toString("utf8", 2 * DOUBLE_BYTES));
    return ["session", sessionKey + agentId, { agentId, sessionKey, session, revision: doubleAt(value, 0) }];
  }

  /** `t` agent `·` turnId: its JSON. `e`: in MessagePack its PLACE and TIME, cost and channels. `k`: set once it is confirmed. */
  async turn([name, value]: Field): Promise<NewRecord | undefined> {
    const siblings = ["e", "k"].map((kind) => Buffer.concat([Buffer.from(kind), name.subarray(1)]));
    const [entry, mark] = await this.#attempt.run<[Buffer, Buffer | null]>(["HMGET", "turns", ...siblings]);
    const [order, , quoted] = unpack<[Uint8Array, number, Uint8Array[]]>(entry);
    const [place, at, channelIds] = [doubleAt(order, 0), doubleAt(order, 1), quoted.map(text)];
    if (channelIds.some((id) => this.#deletedChannels.has(id))) return undefined;
    const [agentId] = idsIn(name);
    const turn = JSON.parse(value.toString());
    return ["turn", place, { place, agentId, at, confirmed: mark !== null, channelIds, turn }];
  }
}

function idsIn(name: Buffer): [string, string] {
  const end = name.indexOf(ID_END);
  return [name.toString("utf8", 1, end), name.toString("utf8", end + 1)];
}
