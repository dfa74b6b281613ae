import { KiB } from "../../protocol/limits.ts";
import type { Channel, Entry } from "./channel.ts";

export const NO_PIECE: Uint8Array = new Uint8Array(0);

/** A slab outlives some of its messages only on a full channel, so this keeps the waste to a share of what that holds. */
export function slabBytesFor(channelCapacity: number): number {
  return Math.min(16 * KiB, 160 * channelCapacity);
}

/**
 * Turns the text of a channel's newest messages into bytes. They came in one batch and will leave together, so they
 * may share a slab. In Node's own pool, one long-lived message would keep many dead ones alive.
 */
export function packPieces(channel: Channel, slabBytes: number): void {
  let newest = channel.newest;
  while (newest?.text !== undefined) {
    let { size, text } = newest;
    let older = newest.olderInChannel;
    for (; older?.text !== undefined && size + older.size <= slabBytes; older = older.olderInChannel) {
      size += older.size;
      text = older.text + text;
    }
    const slab = Buffer.allocUnsafeSlow(size);
    slab.write(text);
    const { buffer } = slab;
    for (let entry: Entry | undefined = newest; entry && entry !== older; entry = entry.olderInChannel) {
      size -= entry.size;
      entry.piece = new Uint8Array(buffer, size, entry.size);
      entry.text = undefined;
    }
    newest = older;
  }
}

export function pieceEndsWith({ text, piece }: Entry, ending: string): boolean {
  if (text !== undefined) return text.endsWith(ending);
  const bytes = Buffer.from(ending);
  return bytes.equals(piece.subarray(-bytes.length));
}
