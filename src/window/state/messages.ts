import type { Vectors } from "../../protocol/meaning.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import { decodeMessage, encodeMessage, type MessageJson, type NewMessage, overheadOf } from "../message.ts";
import { Grouped, type Index, Sorted, Sum } from "./indexes.ts";
import { type Journal, Table } from "./table.ts";

export type MessageRecord = WindowMessage & Pick<NewMessage, "cutDigest">;

type HeldField = "windowSeq" | "channelId" | "senderId" | "target" | "messageId" | "correlationId" | "cutDigest";

/** A message as its bytes, with only those fields beside them that a rule of the window needs. */
export interface Held extends Readonly<Pick<MessageRecord, HeldField>> {
  /** Milliseconds since 1970, like `pinEndsAt`. */
  readonly at: number;
  readonly pinEndsAt: number | undefined;
  readonly claimsPerson: boolean;
  /** A `STATUS` with no tie to another message, which can be no step of a request. */
  readonly isRemark: boolean;
  readonly json: MessageJson;
  /** Against the byte bound. */
  readonly cost: number;
}

type Numbered = Pick<Held, "windowSeq">;
type Threaded = Pick<Held, "correlationId" | "windowSeq">;
type Copy = Pick<Held, "channelId" | "senderId" | "messageId" | "windowSeq">;

const utf8 = new TextDecoder();
const byNumber = (a: Numbered, b: Numbered) => a.windowSeq - b.windowSeq;
const byText = (a = "", b = "") => (a === b ? 0 : a < b ? -1 : 1);
const isPinned = ({ pinEndsAt }: Held) => pinEndsAt !== undefined;

export const compareIdentity = (a: Copy, b: Copy) =>
  byText(a.messageId, b.messageId) || byText(a.channelId, b.channelId) || byText(a.senderId, b.senderId);

export function hold({ cutDigest, ...message }: MessageRecord): Held {
  const { windowSeq, channelId, senderId, target, messageId, correlationId, pinnedUntil } = message;
  const json = encodeMessage(message);
  return {
    windowSeq,
    channelId,
    senderId,
    target,
    messageId,
    correlationId,
    cutDigest,
    at: Date.parse(message.receivedAt),
    pinEndsAt: pinnedUntil === undefined ? undefined : Date.parse(pinnedUntil),
    claimsPerson: message.actorType?.toUpperCase() === "HUMAN",
    isRemark: message.messageType === "STATUS" && correlationId === null && message.replaces === undefined,
    json,
    cost: json.length + overheadOf(message),
  };
}

export function recordIn({ json, cutDigest }: Held): MessageRecord {
  return { ...decodeMessage(json), cutDigest };
}

/** `cache` hears of each message that goes, so that it keeps no text which was erased. */
export function messageTable(journal: Journal, cache: Index<Held>) {
  const index = {
    unpinnedByAge: new Sorted<Held>(
      (a, b) => a.at - b.at || byNumber(a, b),
      (held) => !isPinned(held),
    ),
    pinsByEnd: new Sorted<Held>((a, b) => Number(a.pinEndsAt) - Number(b.pinEndsAt) || byNumber(a, b), isPinned),
    byChannel: new Grouped<Held, Numbered>(({ channelId }) => [channelId], byNumber),
    pinsByChannel: new Grouped<Held, Numbered>((held) => (isPinned(held) ? [held.channelId] : []), byNumber),
    byThread: new Sorted<Held, Threaded>(
      (a, b) => byText(a.correlationId ?? "", b.correlationId ?? "") || byNumber(a, b),
      ({ correlationId }) => correlationId !== null,
    ),
    copies: new Sorted<Held, Copy>(
      (a, b) => compareIdentity(a, b) || byNumber(a, b),
      ({ messageId }) => messageId !== undefined,
    ),
    bytes: new Sum<Held>(({ cost }) => cost),
    pinBytes: new Sum<Held>((held) => (isPinned(held) ? held.cost : 0)),
    cache,
  };
  return new Table<Held, typeof index>("message", journal, index, {
    encode: (held) => (held.cutDigest ? JSON.stringify(recordIn(held)) : utf8.decode(held.json)),
    decode: (json) => hold(JSON.parse(json)),
  });
}

/** What the model made of a message. It goes with that message. */
export interface Embedding {
  readonly modelId: string;
  readonly vectors: Vectors;
}

export function embeddingTable(journal: Journal, modelId: string | undefined) {
  const index = { ofThisModel: new Sum<Embedding>((row) => Number(row.modelId === modelId)) };
  return new Table<Embedding, typeof index>("vector", journal, index, {
    encode: (row) => JSON.stringify({ modelId: row.modelId, vectors: Buffer.from(row.vectors).toString("base64") }),
    decode(json) {
      const record = JSON.parse(json);
      // One string for all rows, rather than a copy in each.
      const id = record.modelId === modelId ? modelId : record.modelId;
      return { modelId: id, vectors: new Int8Array(Buffer.from(record.vectors, "base64")) };
    },
  });
}

/** How far a message has come with the agents that it was meant for. It goes with that message. */
export interface Receipt {
  /** Those whose confirmed turn has shown it. */
  readonly seenBy: readonly string[];
  readonly wakes: readonly { readonly agentId: string; readonly at: number }[];
}

export const NO_RECEIPT: Receipt = { seenBy: [], wakes: [] };
