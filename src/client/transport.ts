import { LIMITS, MiB } from "../protocol/limits.ts";
import type { Problem } from "../protocol/types.ts";
import { anyPortFetch } from "./direct-fetch.ts";
import { ChannelClientError, ConnectionError, HttpError, InvalidReplyError, TimeoutError } from "./errors.ts";
import { pause } from "./pause.ts";
import { type Reply, type ReplyName, readReply } from "./replies.ts";

const DEFAULT_TIMEOUT_MS = 5000;
/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;
/** Far above any real reply: it stops a wrong address that streams without end. */
const MAX_REPLY_BYTES = 64 * MiB;
const RATE_LIMIT = { tries: 10, unstatedWaitMs: 1000, longestWaitMs: 300_000 };

export interface ClientOptions {
  /** For example `http://127.0.0.1:8080`. A path is kept as a prefix. */
  baseUrl: string;
  token?: string;
  /** For the whole exchange, body included; a read's `waitMs` is added. Default 5,000. */
  timeoutMs?: number;
  fetch?: typeof fetch;
  /** After a 429, wait as long as the service asks and repeat the call, beyond `timeoutMs`. Not for a turn's path. */
  retryRateLimited?: boolean;
}

export interface CallOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
}

export interface Call extends CallOptions {
  method: "GET" | "POST" | "DELETE";
  path: string;
  query?: Record<string, string | number | readonly string[] | null | undefined>;
  body?: object;
  waitMs?: number;
}

/** One HTTP exchange under one deadline, with every failure turned into a typed error. */
export class Transport {
  readonly baseUrl: string;
  readonly #headers: Record<string, string>;
  readonly #timeoutMs: number;
  readonly #fetch: typeof fetch;
  readonly #tries: number;

  constructor(options: ClientOptions) {
    this.baseUrl = checkedBaseUrl(options.baseUrl);
    const token = options.token?.trim();
    // fetch would quote a bad header value in its error.
    if (token && !/^[!-~]+$/.test(token)) throw new TypeError("the token must be printable ASCII without spaces");
    this.#headers = token ? { authorization: `Bearer ${token}` } : {};
    this.#timeoutMs = checkedTimeout(options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    this.#fetch = options.fetch ?? anyPortFetch;
    this.#tries = options.retryRateLimited ? RATE_LIMIT.tries : 1;
  }

  /** Gives the body of a successful reply. */
  async text(call: Call): Promise<string> {
    for (let tried = 1; ; tried++) {
      try {
        return await this.#withinDeadline(call);
      } catch (error) {
        if (tried === this.#tries || !(error instanceof HttpError) || error.status !== 429) throw error;
        const waitMs = error.retryAfterMs ?? RATE_LIMIT.unstatedWaitMs;
        if (waitMs > RATE_LIMIT.longestWaitMs) throw error;
        await pause(waitMs, call.signal);
        // Unlike the abort's reason, the refusal tells the caller that nothing was changed.
        if (call.signal?.aborted) throw error;
      }
    }
  }

  /** Gives the JSON body of a successful reply, as checked by the schema of that name. */
  async json<Name extends ReplyName>(name: Name, call: Call): Promise<Reply<Name>> {
    return this.#read(name, await this.text(call));
  }

  /** For a route that may also answer 204. */
  async jsonOrNull<Name extends ReplyName>(name: Name, call: Call): Promise<Reply<Name> | null> {
    const text = await this.text(call);
    return text === "" ? null : this.#read(name, text);
  }

  #read<Name extends ReplyName>(name: Name, text: string): Reply<Name> {
    try {
      return readReply(name, JSON.parse(text));
    } catch (error) {
      // JSON.parse quotes its input, which may be message content.
      throw this.#unreadable(error instanceof SyntaxError ? "it is not JSON" : rootCause(error));
    }
  }

  /** Expects no body: a proxy's sign-in page also says 200, and must not pass for a removal. */
  async empty(call: Call): Promise<void> {
    if ((await this.text(call)) !== "") throw this.#unreadable("it should be empty");
  }

  #unreadable(reason: string): InvalidReplyError {
    return new InvalidReplyError(`cannot read the reply from ${this.baseUrl}: ${reason}`);
  }

  async #withinDeadline(call: Call): Promise<string> {
    call.signal?.throwIfAborted();
    // The service refuses a wait that is out of range, and its refusal must have time to arrive.
    const waitMs = Math.min(Math.max(call.waitMs || 0, 0), LIMITS.waitMs);
    const limitMs = Math.min(checkedTimeout(call.timeoutMs ?? this.#timeoutMs) + waitMs, MAX_TIMER_MS);
    const body = JSON.stringify(call.body);
    const deadline = AbortSignal.timeout(Math.ceil(limitMs));
    // On Node 20, AbortSignal.any leaks a little at each call with a signal that lives long, such as a follower's.
    const stop = new AbortController();
    const abort = () => stop.abort();
    for (const signal of [deadline, call.signal]) signal?.addEventListener("abort", abort);
    try {
      return await new Promise((resolve, reject) => {
        // The deadline holds even with an injected fetch that ignores its signal.
        stop.signal.onabort = reject;
        this.#exchange(call, body, stop.signal).then(resolve, reject);
      });
    } catch (error) {
      call.signal?.throwIfAborted();
      if (deadline.aborted) throw new TimeoutError(`${this.baseUrl} did not answer in ${limitMs} ms`);
      if (error instanceof ChannelClientError) throw error;
      throw new ConnectionError(`cannot reach ${this.baseUrl} (${rootCause(error)})`, { cause: error });
    } finally {
      for (const signal of [deadline, call.signal]) signal?.removeEventListener("abort", abort);
    }
  }

  async #exchange({ method, path, query }: Call, body: string | undefined, signal: AbortSignal): Promise<string> {
    const headers = body === undefined ? this.#headers : { ...this.#headers, "content-type": "application/json" };
    const url = this.baseUrl + path + queryString(query);
    const response = await this.#fetch(url, { method, headers, body, signal, redirect: "manual" });
    const text = await this.#readBody(response);
    if (response.ok) return text;
    const retryAfterMs = Number(response.headers.get("retry-after")) * 1000 || undefined;
    throw new HttpError(this.baseUrl, response.status, problemIn(text), retryAfterMs);
  }

  async #readBody(response: Response): Promise<string> {
    const reader = response.body?.getReader();
    if (!reader) return "";
    const decoder = new TextDecoder();
    let text = "";
    let length = 0;
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      length += chunk.value.length;
      if (length > MAX_REPLY_BYTES) {
        await reader.cancel();
        throw new InvalidReplyError(`the reply from ${this.baseUrl} is over ${MAX_REPLY_BYTES / MiB} MiB`);
      }
      text += decoder.decode(chunk.value, { stream: true });
    }
    return text + decoder.decode();
  }
}

function checkedTimeout(timeoutMs: number): number {
  if (typeof timeoutMs === "number" && timeoutMs > 0) return timeoutMs;
  throw new TypeError("timeoutMs must be a number of milliseconds above 0");
}

function checkedBaseUrl(baseUrl: string): string {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password || url.search) {
    throw new TypeError("the service's address must look like http://127.0.0.1:8080, with no password or query");
  }
  return url.origin + url.pathname.replace(/(?<!\/)\/+$/, "");
}

function queryString(query: Call["query"] = {}): string {
  const params = new URLSearchParams();
  for (const [key, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) params.append(key, String(value));
  }
  const text = params.toString();
  return text && `?${text}`;
}

function problemIn(text: string): Problem | undefined {
  try {
    return readReply("Problem", JSON.parse(text));
  } catch {
    return undefined;
  }
}

function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.cause) return rootCause(error.cause);
  return "code" in error && typeof error.code === "string" ? error.code : error.message;
}
