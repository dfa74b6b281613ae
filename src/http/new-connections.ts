import type { EventEmitter } from "node:events";
import { setImmediate } from "node:timers/promises";

/** So that a flood of connections does not stop all queued work. */
const LONGEST_WAIT_MS = 100;

/**
 * Gives a function that waits until `server` has taken the connections that are pending. Node takes one in each round
 * of its event loop, so with a briefing in each round, a post would wait for the briefings of all who connected before it.
 */
export function connectionsTaken(server: EventEmitter): () => Promise<void> {
  let taken = 0;
  server.on("connection", () => taken++);
  /** Callers share a wait until its first whole round begins. */
  let coming: Promise<void> | undefined;
  const wait = async () => {
    // Only a whole round shows that none is pending.
    await setImmediate();
    coming = undefined;
    const until = performance.now() + LONGEST_WAIT_MS;
    for (let before = -1; taken > before && performance.now() < until; await setImmediate()) before = taken;
  };
  return () => (coming ??= wait());
}
