import type { onSendHookHandler } from "fastify";
import { KiB } from "../protocol/limits.ts";
import { Refusal } from "../protocol/problem.ts";
import { TransferBudget } from "./transfer-budget.ts";

/** The kernel takes a reply of this size at once, even for a reader that has stalled. */
const BUFFERED_BYTES = 16 * KiB;

/** A hook for the routes whose replies can be large. It accounts for those that their readers do not take at once. */
export function boundUnsentReplies(transferBytes: number): onSendHookHandler {
  const budget = new TransferBudget(transferBytes);
  return ({ raw: { socket } }, reply, payload, done) => {
    const bytes = (payload as string | Buffer | null)?.length ?? Number(reply.getHeader("content-length") ?? 0);
    // The request was pipelined, and an earlier reply still has the socket.
    const isQueued = !reply.raw.socket;
    if (reply.statusCode >= 400 || socket.destroyed || (bytes <= BUFFERED_BYTES && !isQueued)) return done();
    // One connection can ask for thousands of replies in the second before it counts as stalled.
    if (isQueued && budget.isExceeded) {
      return done(
        new Refusal("too_busy", "too many replies are unsent; read the earlier ones on this connection first"),
      );
    }
    const transfer = budget.begin(bytes, () => socket.destroy());
    reply.raw.on("drain", transfer.advance).once("close", transfer.end);
    done();
  };
}
