import { Readable } from "node:stream";
import type { FastifyReply } from "fastify";
import { KiB } from "../protocol/limits.ts";
import { Refusal } from "../protocol/problem.ts";
import { WindowReply } from "../window/reply.ts";
import type { WindowRead } from "../window/store.ts";
import { type Transfer, TransferBudget } from "./transfer-budget.ts";

const JSON_TYPE = "application/json; charset=utf-8";
/** Larger windows are streamed, so that a reader who stalls holds one chunk and not a copy of everything. */
const SCRATCH_BYTES = 256 * KiB;
const CHUNK_BYTES = 64 * KiB;

/** Sends the replies that can be large, and accounts for those that their readers do not take at once. */
export class ReplySender {
  readonly #budget = new TransferBudget();
  /** Reused from reply to reply: allocating it afresh costs more than filling it. */
  #scratch = Buffer.allocUnsafeSlow(SCRATCH_BYTES);

  window(reply: FastifyReply, read: WindowRead): void {
    const body = new WindowReply(read);
    if (read.pieces.length === 0) {
      // Node sends a string in one piece with the headers.
      this.text(reply, JSON_TYPE, body.toString());
      return;
    }
    this.#refusePileUp(reply);
    reply.header("content-type", JSON_TYPE);
    if (body.length > SCRATCH_BYTES) {
      const transfer = this.#hold(reply, body.length);
      const chunks = reporting(body.chunks(CHUNK_BYTES), transfer);
      reply.header("content-length", body.length).send(Readable.from(chunks, { objectMode: false }));
      return;
    }
    if (isQueued(reply)) {
      reply.send(body.writeTo(Buffer.allocUnsafe(body.length)));
      this.#hold(reply, body.length);
      return;
    }
    reply.send(body.writeTo(this.#scratch));
    if (reply.raw.writableFinished) return;
    // The socket still refers to the scratch buffer, so it stays with this reply.
    this.#scratch = Buffer.allocUnsafeSlow(SCRATCH_BYTES);
    this.#hold(reply, SCRATCH_BYTES);
  }

  json(reply: FastifyReply, body: object): void {
    this.text(reply, JSON_TYPE, JSON.stringify(body));
  }

  text(reply: FastifyReply, contentType: string, body: string): void {
    this.#refusePileUp(reply);
    reply.header("content-type", contentType).send(body);
    if (!reply.raw.writableFinished) this.#hold(reply, 2 * body.length);
  }

  /** One connection can ask for thousands of replies in the second before it counts as stalled. */
  #refusePileUp(reply: FastifyReply): void {
    if (!isQueued(reply) || !this.#budget.isExceeded) return;
    throw new Refusal("too_busy", "too many replies are unsent; read the earlier ones on this connection first");
  }

  #hold(reply: FastifyReply, bytes: number): Transfer {
    const { socket } = reply.request.raw;
    const transfer = this.#budget.begin(bytes, () => socket.destroy());
    reply.raw.once("close", transfer.end);
    if (socket.destroyed) transfer.end();
    return transfer;
  }
}

/** The request was pipelined, and an earlier reply still has the socket. */
function isQueued(reply: FastifyReply): boolean {
  return !reply.raw.socket;
}

function* reporting(chunks: Iterable<Buffer>, transfer: Transfer): Generator<Buffer> {
  for (const chunk of chunks) {
    transfer.advance();
    yield chunk;
  }
}
