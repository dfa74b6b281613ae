import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { HttpError } from "../client/errors.ts";

const WAIT_MS = { unstated: 1000, longest: 300_000 };

/** Repeats a request that got 429, when the service says to. Such a request changed nothing, so this is always safe. */
export function withinRateLimit<T>(request: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  return pRetry(request, {
    retries: 9,
    minTimeout: 0,
    shouldRetry({ error }) {
      if (!(error instanceof HttpError) || error.status !== 429) return false;
      const waitMs = error.retryAfterMs ?? WAIT_MS.unstated;
      return waitMs <= WAIT_MS.longest && sleep(waitMs, true, { signal }).catch(() => false);
    },
  });
}
