import type { Problem } from "../protocol/types.ts";

/** The base of every error that the client raises. A caller's own abort is rethrown as its signal's reason. */
export class ChannelClientError extends Error {
  override readonly name: string = "ChannelClientError";
}

/** The service could not be reached, or the connection broke. */
export class ConnectionError extends ChannelClientError {
  override readonly name = "ConnectionError";
}

/** The whole reply did not arrive in time. A write may still have been applied. */
export class TimeoutError extends ChannelClientError {
  override readonly name = "TimeoutError";
}

/** The status said success, but the body is not what the route promises. */
export class InvalidReplyError extends ChannelClientError {
  override readonly name = "InvalidReplyError";
}

/** The service, or a proxy before it, answered with an error status. */
export class HttpError extends ChannelClientError {
  override readonly name = "HttpError";
  readonly status: number;
  /** Absent where the body was not problem+json. */
  readonly problem: Problem | undefined;
  readonly retryAfterMs: number | undefined;

  constructor(url: string, status: number, problem?: Problem, retryAfterMs?: number) {
    super(`${url} answered ${status}${problem ? ` ${problem.code}: ${problem.detail}` : ""}`);
    this.status = status;
    this.problem = problem;
    this.retryAfterMs = retryAfterMs;
  }

  get code(): string | undefined {
    return this.problem?.code;
  }
}

/** Whether the same request may succeed later. */
export function isTransient(error: unknown): error is ChannelClientError {
  if (error instanceof HttpError) return error.status >= 500 || error.status === 429 || error.status === 408;
  return error instanceof ConnectionError || error instanceof TimeoutError;
}
