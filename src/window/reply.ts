import { LIMITS } from "../protocol/limits.ts";
import type { ContextWindow } from "../protocol/types.ts";
import { isoTime } from "./iso-time.ts";
import type { WindowRead } from "./store.ts";

/** The room for messages in a reply; the rest is for the fields around them. */
export const REPLY_PIECE_BYTES = LIMITS.replyBytes - 512;

const OPENING_TEXT = '{"messages":[';
const OPENING = Buffer.from(OPENING_TEXT);
const NO_ACTIVITY = "1970-01-01T00:00:00Z";

/** A window's JSON, assembled from the stored pieces without parsing or serialising a message. */
export class WindowReply {
  readonly length: number;
  readonly #pieces: readonly Uint8Array[];
  readonly #closing: string;

  constructor(read: WindowRead) {
    this.#pieces = read.pieces;
    this.#closing =
      `],"lastEvictionWindowSeq":${read.lastEvictionWindowSeq},"lastWindowSeq":${read.lastWindowSeq}` +
      `,"currentWindowSeq":${read.currentWindowSeq},"agentHasAssociation":${read.agentHasAssociation}` +
      `,"lastChannelActivity":"${read.lastActivityMs === 0 ? NO_ACTIVITY : isoTime(read.lastActivityMs)}"` +
      `,"lastExpiredWindowSeq":${read.lastExpiredWindowSeq},"epoch":"${read.epoch}","cursorReset":${read.cursorReset}}`;
    let length = OPENING.length + this.#closing.length;
    for (const piece of read.pieces) length += piece.length;
    // The closing bracket takes the place of the last piece's comma.
    this.length = read.pieces.length > 0 ? length - 1 : length;
  }

  /** Writes the reply at the start of `room`, and gives that part of it. */
  writeTo(room: Buffer): Buffer {
    room.set(OPENING);
    let offset = OPENING.length;
    for (const piece of this.#pieces) {
      room.set(piece, offset);
      offset += piece.length;
    }
    room.write(this.#closing, this.length - this.#closing.length, "latin1");
    return room.subarray(0, this.length);
  }

  /** The reply in parts of about `chunkBytes`, each copied only when it is asked for. */
  *chunks(chunkBytes: number): Generator<Buffer> {
    let group: Uint8Array[] = [OPENING];
    let bytes = 0;
    for (const [index, piece] of this.#pieces.entries()) {
      group.push(index === this.#pieces.length - 1 ? piece.subarray(0, -1) : piece);
      bytes += piece.length;
      if (bytes < chunkBytes) continue;
      yield Buffer.concat(group);
      group = [];
      bytes = 0;
    }
    yield Buffer.concat([...group, Buffer.from(this.#closing)]);
  }

  toString(): string {
    if (this.#pieces.length === 0) return OPENING_TEXT + this.#closing;
    return this.writeTo(Buffer.allocUnsafe(this.length)).toString();
  }

  parse(): ContextWindow {
    return JSON.parse(this.toString());
  }
}
