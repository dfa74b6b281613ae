import { REPLY_MESSAGE_BYTES, type ReadSize, TooHeavy } from "../../window/store.ts";
import { isVisible } from "../../window/visibility.ts";
import type { Entry } from "./channel.ts";

/** The newest message not yet taken from one of the agent's channels, with the agent's tags there. */
export interface Head {
  entry: Entry;
  readonly tags: readonly string[];
}

interface Merged {
  entries: Entry[];
  /** The highest number that did not fit, else -1. */
  lastCut: number;
}

/** Merges channels from the newest message back, so the work stops at the cursor or when the reply is full. */
export function mergeNewest(heads: Head[], agentId: string, since: number, limit: number, most?: ReadSize): Merged {
  const entries: Entry[] = [];
  let room = REPLY_MESSAGE_BYTES;
  let steps = heads.length;
  for (let at = (heads.length >> 1) - 1; at >= 0; at--) siftDown(heads, at);
  for (let head = heads[0]; head; head = heads[0]) {
    if (most && (++steps > most.steps || REPLY_MESSAGE_BYTES - room > most.bytes)) throw new TooHeavy();
    const { seq, size, olderInChannel } = head.entry;
    if (maySee(head.entry, agentId, head.tags)) {
      room -= size + 1;
      if (entries.length === limit || room < 0) return { entries: entries.reverse(), lastCut: seq };
      entries.push(head.entry);
    }
    if (olderInChannel && olderInChannel.seq > since) {
      head.entry = olderInChannel;
    } else {
      const last = heads.pop();
      if (last && last !== head) heads[0] = last;
    }
    siftDown(heads, 0);
  }
  return { entries: entries.reverse(), lastCut: -1 };
}

export function maySee({ audience }: Entry, agentId: string, tags: readonly string[]): boolean {
  return !audience || isVisible(audience.target, audience.senderId, agentId, tags);
}

/** Restores a heap that has the highest number on top. */
function siftDown(heap: Head[], from: number): void {
  const sinking = heap[from];
  if (!sinking) return;
  let at = from;
  for (let child = 2 * at + 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && (heap[child + 1] as Head).entry.seq > (heap[child] as Head).entry.seq) child++;
    const higher = heap[child] as Head;
    if (higher.entry.seq < sinking.entry.seq) break;
    heap[at] = higher;
    at = child;
  }
  heap[at] = sinking;
}
