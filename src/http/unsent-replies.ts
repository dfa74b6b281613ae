import { Readable } from "node:stream";
import type { FastifyReply } from "fastify";
import { KiB } from "../protocol/limits.ts";
import { Refusal } from "../protocol/problem.ts";
import type { WindowRead } from "../window/store.ts";
import { type Transfer, TransferBudget } from "./transfer-budget.ts";

const JSON_TYPE = "application/json; charset=utf-8";
const [OPENING, COMMA] = [Buffer.from('{"messages":['), Buffer.from(",")];
/** Larger windows are streamed, so that a reader who stalls holds one chunk and not a copy of everything. */
const WHOLE_BYTES = 256 * KiB;
const CHUNK_BYTES = 64 * KiB;

/** Sends the replies that can be large, and accounts for those that their readers do not take at once. */
export class ReplySender {
  readonly #budget: TransferBudget;

  constructor(transferBytes: number) {
    this.#budget = new TransferBudget(transferBytes);
  }

  window(reply: FastifyReply, { messages, channelIds: _, ...marks }: WindowRead): FastifyReply {
    const parts: Uint8Array[] = [OPENING];
    for (const json of messages) parts.push(json, COMMA);
    parts[Math.max(1, parts.length - 1)] = Buffer.from(`],${JSON.stringify(marks).slice(1)}`);
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    if (length <= WHOLE_BYTES) return this.text(reply, JSON_TYPE, Buffer.concat(parts, length));
    this.#refusePileUp(reply);
    const stream = Readable.from(chunksOf(parts, this.#hold(reply, length)), { objectMode: false });
    return reply.type(JSON_TYPE).header("content-length", length).send(stream);
  }

  json(reply: FastifyReply, body: object): FastifyReply {
    return this.text(reply, JSON_TYPE, JSON.stringify(body));
  }

  text(reply: FastifyReply, contentType: string, body: string | Buffer): FastifyReply {
    this.#refusePileUp(reply);
    reply.header("content-type", contentType).send(body);
    if (!reply.raw.writableFinished) this.#hold(reply, Buffer.byteLength(body));
    return reply;
  }

  /** One connection can pipeline thousands of requests, whose replies have no socket yet, before it counts as stalled. */
  #refusePileUp(reply: FastifyReply): void {
    if (reply.raw.socket || !this.#budget.isExceeded) return;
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

function* chunksOf(parts: Uint8Array[], transfer: Transfer): Generator<Buffer> {
  let [start, bytes] = [0, 0];
  for (const [index, part] of parts.entries()) {
    bytes += part.length;
    if (bytes < CHUNK_BYTES && index < parts.length - 1) continue;
    transfer.advance();
    yield Buffer.concat(parts.slice(start, index + 1));
    [start, bytes] = [index + 1, 0];
  }
}
