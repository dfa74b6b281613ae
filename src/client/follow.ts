import pRetry from "p-retry";
import { progressOf } from "../protocol/cursor.ts";
import type { ContextWindow, Cursor, WindowMessage } from "../protocol/types.ts";
import { type ChannelClientError, HttpError, isTransient } from "./errors.ts";
import { pause } from "./pause.ts";

/** Jitter keeps many followers from returning at one moment. */
const BACKOFF = { minTimeout: 125, maxTimeout: 10_000, randomize: true };
/** The Java original never holds a reply, so reads that bring no progress are paced here. */
const IDLE_READ_INTERVAL_MS = 1000;
/** Below the timeouts of common proxies. */
export const WAIT_MS = 25_000;

export interface FollowOptions extends Partial<Cursor> {
  /** How long the service may hold each read. Default 25,000. */
  waitMs?: number;
  /** Aborting ends the iteration without an error. */
  signal?: AbortSignal;
}

/** Resuming from an event's `cursor` skips nothing after it. Notices come before the messages of the same read. */
export type FollowEvent = { cursor: Cursor } & (
  | { type: "message"; message: WindowMessage }
  /** Messages after the cursor are gone. */
  | { type: "loss"; cause: "overflow" | "expired" }
  /** The service lost its history; the whole window follows. */
  | { type: "reset" }
  /** The agent has no channels. Said once; following goes on. */
  | { type: "unassociated" }
  /** A read failed and will be tried again. Said once until `reconnected`. */
  | { type: "disconnected"; error: ChannelClientError }
  | { type: "reconnected" }
);

type Read = (cursor: Cursor, waitMs: number) => Promise<ContextWindow>;

export async function* follow(read: Read, options: FollowOptions): AsyncGenerator<FollowEvent, void> {
  const { signal, waitMs = WAIT_MS } = options;
  let cursor: Cursor = { since: options.since ?? 0, epoch: options.epoch ?? null };
  let wasAssociated: boolean | undefined;
  while (!signal?.aborted) {
    // The first read, and those after a failure, do not wait: the caller learns the state at once.
    let isProbe = wasAssociated === undefined;
    const startedAt = performance.now();
    let window: ContextWindow | undefined;
    try {
      window = await read(cursor, isProbe ? 0 : waitMs);
    } catch (error) {
      if (signal?.aborted) return;
      if (!isTransient(error)) throw error;
      yield { type: "disconnected", error, cursor };
      window = await retryThroughOutage(error, () => read(cursor, 0), signal);
      if (!window) return;
      yield { type: "reconnected", cursor };
      isProbe = true;
    }
    if (!window.agentHasAssociation && wasAssociated !== false) yield { type: "unassociated", cursor };
    wasAssociated = window.agentHasAssociation;

    const { events, next } = eventsOf(window, cursor);
    for (const event of events) {
      if (signal?.aborted) return;
      yield event;
    }
    cursor = next;
    // A reset is no progress: two services behind one address would cause one at every read.
    const isIdle = events.length === 0 || events[0]?.type === "reset";
    if (isIdle && !isProbe) await pause(startedAt + IDLE_READ_INTERVAL_MS - performance.now(), signal);
  }
}

function eventsOf(window: ContextWindow, cursor: Cursor): { events: FollowEvent[]; next: Cursor } {
  const { reset, since, overflow, expired, next } = progressOf(window, cursor);
  const start = { since, epoch: next.epoch };
  const events: FollowEvent[] = reset ? [{ type: "reset", cursor: start }] : [];
  // The Java original answers a stale cursor with nothing, so its window is read again from the start.
  if (reset && !window.cursorReset) return { events, next: start };
  if (overflow) events.push({ type: "loss", cause: "overflow", cursor: start });
  if (expired) events.push({ type: "loss", cause: "expired", cursor: start });
  for (const message of window.messages.filter(({ windowSeq }) => windowSeq > since)) {
    events.push({ type: "message", message, cursor: { since: message.windowSeq, epoch: next.epoch } });
  }
  const last = events.at(-1);
  if (last) last.cursor = next;
  return { events, next };
}

/** Tries again after `failure` until it works, or gives undefined once aborted. */
export function retryThroughOutage<T>(
  failure: Error,
  attempt: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T | undefined> {
  const retrying = pRetry((number) => (number === 1 ? Promise.reject(failure) : attempt()), {
    ...BACKOFF,
    retries: Number.POSITIVE_INFINITY,
    signal,
    shouldRetry: ({ error }) => isTransient(error),
    // The pause that the service asks for takes the place of ours.
    onFailedAttempt: ({ error }) => pause(askedPauseMs(error), signal),
    shouldConsumeRetry: ({ error }) => askedPauseMs(error) < BACKOFF.minTimeout,
  });
  return retrying.catch((error) => (signal?.aborted ? undefined : Promise.reject(error)));
}

function askedPauseMs(error: Error): number {
  return error instanceof HttpError ? Math.min(error.retryAfterMs ?? 0, BACKOFF.maxTimeout) : 0;
}
