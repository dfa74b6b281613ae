import type { Readable } from "node:stream";
import type { FastifyInstance, FastifyRequest, preValidationHookHandler } from "fastify";
import { KiB, LIMITS, MiB } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/problem.ts";
import { type Transfer, TransferBudget } from "../transfer-budget.ts";
import { decodeBody } from "./decode.ts";
import { readObject } from "./object-reader.ts";

/** Qhorus never retries, so a post of ordinary size is taken even when large uploads have used up the budget. */
const ALWAYS_TAKEN_BYTES = 256 * KiB;
/** What holding one more part costs beyond its bytes, which matters when a body drips in byte by byte. */
const CHUNK_OVERHEAD = 256;

/** Makes every body arrive as raw bytes, whatever its content type: signatures need them, and curl sends odd types. */
export function receiveRawBodies(app: FastifyInstance, transferBytes: number): void {
  const budget = new TransferBudget(transferBytes);
  app.addHook("onRequest", ({ headers }, _reply, done) => {
    // Some clients can only blank the header, which Fastify would refuse as malformed.
    if (headers["content-type"] === "") headers["content-type"] = undefined;
    done();
  });
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (request, stream, done: Done) => {
    const refusal = refusalByHeaders(request);
    if (refusal) done(refusal);
    else receive(request, stream, budget, done);
  });
}

export function bodyBytes(request: FastifyRequest): Buffer {
  return Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
}

export function bodyText(request: FastifyRequest): string {
  return decodeBody(bodyBytes(request), request.headers["content-type"]);
}

/** For routes whose body is one JSON object. */
export const parseJsonBody: preValidationHookHandler = (request, _reply, done) => {
  request.body = readObject(bodyText(request));
  done();
};

/** For removals: a caller who narrows one in a body would otherwise remove everything. */
export const refuseBody: preValidationHookHandler = (request, _reply, done) => {
  if (Object.keys(readObject(bodyText(request))).length === 0) return done();
  done(new Refusal("invalid_request", "this route takes no body; name what to remove in its path and query"));
};

type Done = (error: Error | null, body?: Buffer) => void;

function refusalByHeaders({ headers }: FastifyRequest): Refusal | undefined {
  if (Number(headers["content-length"]) > LIMITS.bodyBytes) return tooLarge();
  const encoding = headers["content-encoding"];
  if (!encoding || encoding.toLowerCase() === "identity") return undefined;
  return new Refusal("unsupported_encoding", "Content-Encoding is not supported; send the body uncompressed");
}

function receive(request: FastifyRequest, stream: Readable, budget: TransferBudget, done: Done): void {
  const declared = Number(request.headers["content-length"]);
  let chunks: Buffer[] | undefined = [];
  let length = 0;
  let transfer: Transfer | undefined;
  const finish = (refusal: Refusal | null) => {
    const received = chunks;
    if (!received) return;
    chunks = undefined;
    transfer?.end();
    if (refusal) done(refusal);
    else done(null, Buffer.concat(received));
  };
  stream.on("data", (chunk: Buffer) => {
    if (!chunks) return;
    chunks.push(chunk);
    length += chunk.length;
    if (length > LIMITS.bodyBytes) return finish(tooLarge());
    if (length === declared) return;
    transfer ??= budget.begin(0, () => finish(new Refusal("request_timeout", "the body arrived too slowly")));
    transfer.advance(chunk.length + CHUNK_OVERHEAD);
    if (!budget.isExceeded || length + chunks.length * CHUNK_OVERHEAD <= ALWAYS_TAKEN_BYTES) return;
    budget.cutOffStalled();
    if (budget.isExceeded) finish(new Refusal("too_busy", "too many large uploads are in progress; try again"));
  });
  stream.on("end", () => finish(null));
  stream.on("error", () => finish(new Refusal("invalid_request", "the connection closed before the body was whole")));
}

function tooLarge(): Refusal {
  return new Refusal("body_too_large", `the body must be at most ${LIMITS.bodyBytes / MiB} MiB; send smaller batches`);
}
