import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { FastifyBaseLogger, FastifyReply, FastifyRequest } from "fastify";
import { KiB, LIMITS } from "../protocol/limits.ts";
import { PROBLEM_STATUS, Refusal } from "../protocol/problem.ts";
import type { Problem } from "../protocol/types.ts";
import type { Metrics } from "./metrics.ts";
import { Abandoned } from "./read-queue.ts";

const PROBLEM_TYPE = "application/problem+json; charset=utf-8";
const LINGER_MS = 2000;

/** The one place where a failure becomes a reply. */
export function createErrorHandler(metrics: Metrics) {
  return (error: unknown, request: FastifyRequest, reply: FastifyReply): void => {
    if (error instanceof Abandoned) return void reply.hijack();
    const refusal = asRefusal(error);
    const status = PROBLEM_STATUS[refusal.code];
    const route = `${request.method} ${request.routeOptions.url ?? "(unknown)"}`;
    metrics.countRefusal(refusal.code);
    if (status === 500) request.log.error({ route, err: error }, "request failed");
    // Qhorus drops a refused post, so this line may be its only trace.
    else
      request.log[refusal.code === "not_associated" ? "debug" : "warn"](
        { route, code: refusal.code, detail: refusal.message },
        "refused",
      );

    const body = JSON.stringify(problemOf(refusal));
    reply.code(status).header("content-type", PROBLEM_TYPE).header("content-length", Buffer.byteLength(body));
    if (status === 401) reply.header("www-authenticate", "Bearer");
    if ((status === 429 || status === 503) && !reply.hasHeader("retry-after")) reply.header("retry-after", 1);
    if (isStillSending(request.raw)) sendAndLinger(reply, body);
    else reply.send(body);
  };
}

/** Answers what Node's HTTP parser refused, where there is only a socket. */
export function createClientErrorHandler(metrics: Metrics, logger: FastifyBaseLogger) {
  return (error: { code?: string }, socket: Duplex): void => {
    if (error.code !== "ECONNRESET" && socket.writable) {
      const refusal = parserRefusal(error.code);
      const problem = problemOf(refusal);
      const body = JSON.stringify(problem);
      metrics.countRefusal(refusal.code);
      logger.warn({ code: refusal.code, detail: refusal.message }, "refused");
      const headers = `Content-Type: ${PROBLEM_TYPE}\r\nContent-Length: ${body.length}\r\nConnection: close`;
      socket.write(`HTTP/1.1 ${problem.status} ${problem.title}\r\n${headers}\r\n\r\n${body}`);
    }
    socket.destroy();
  };
}

function problemOf({ code, message, place }: Refusal): Problem {
  const status = PROBLEM_STATUS[code];
  return { type: "about:blank", title: STATUS_CODES[status] ?? "", status, code, detail: message, ...place };
}

function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const { code, statusCode = 500 } = (error ?? {}) as { code?: string; statusCode?: number };
  if (code === "FST_ERR_BAD_URL") return new Refusal("invalid_request", "the path is not valid percent-encoded UTF-8");
  if (statusCode === 415)
    return new Refusal("unsupported_encoding", "Content-Type is malformed; send application/json");
  if (statusCode < 500) return new Refusal("invalid_request", `the request is malformed (${code})`);
  return new Refusal("internal_error", "the service failed; its log has the cause");
}

function parserRefusal(code: string | undefined): Refusal {
  if (code === "HPE_HEADER_OVERFLOW") {
    return new Refusal("headers_too_large", `the URL and headers must be at most ${LIMITS.headerBytes / KiB} KiB`);
  }
  if (code === "ERR_HTTP_REQUEST_TIMEOUT") {
    const [headers, whole] = [LIMITS.headersMs / 1000, LIMITS.requestMs / 1000];
    return new Refusal("request_timeout", `headers must arrive within ${headers} s, and the body within ${whole} s`);
  }
  return new Refusal("invalid_request", "the request is not valid HTTP/1.1");
}

function isStillSending({ complete, destroyed, headers }: IncomingMessage): boolean {
  const hasBody = Number(headers["content-length"]) > 0 || headers["transfer-encoding"] !== undefined;
  return hasBody && complete === false && !destroyed;
}

/** Closing on a peer that is still sending resets the connection, and the peer may never see the refusal. */
function sendAndLinger(reply: FastifyReply, body: string): void {
  const { raw: response, request } = reply.hijack();
  for (const [name, value] of Object.entries(reply.getHeaders()))
    if (value !== undefined) response.setHeader(name, value);
  response.write(body);
  const timer = setTimeout(() => request.raw.socket.destroy(), LINGER_MS).unref();
  request.raw.resume().once("close", () => {
    clearTimeout(timer);
    response.end();
  });
}
