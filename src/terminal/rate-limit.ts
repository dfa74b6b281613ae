import { setTimeout as sleep } from "node:timers/promises";
import { HttpError } from "../client/errors.ts";

const TRIES = 10;
const WAIT_MS = { unstated: 1000, longest: 300_000 };

/** Repeats a request that got 429, when the service says to. Such a request changed nothing, so this is always safe. */
export async function withinRateLimit<T>(request: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof HttpError) || error.status !== 429) throw error;
      const waitMs = error.retryAfterMs ?? WAIT_MS.unstated;
      if (tries === TRIES || waitMs > WAIT_MS.longest) throw error;
      await sleep(waitMs, undefined, { signal }).catch(() => Promise.reject(error));
    }
  }
}
