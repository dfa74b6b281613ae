import { setTimeout as sleep } from "node:timers/promises";
import { ChannelClient } from "../../../client/client.ts";
import { directFetch } from "../../../client/direct-fetch.ts";
import { TimeoutError } from "../../../client/errors.ts";
import { reviveService } from "../../background/launch.ts";
import type { HostLogger } from "./host.ts";
import { reasonOf } from "./plugin.ts";
import type { PluginSettings } from "./settings.ts";

const RETRY_MS = 100;
/** For calls that no run waits for. The others also get a `deadline`. */
const PATIENCE_MS = 30_000;
const DEADLINE_STEPS = 10;

/** Gives undefined, after logging why, if the settings allow no client. */
export function connect({ baseUrl, token, timeoutMs }: PluginSettings, logger: HostLogger): ChannelClient | undefined {
  // OpenClaw replaces a SecretRef with its secret.
  if (typeof token === "object") logger.warn("OpenClaw has not resolved the token's SecretRef, so no token is sent");
  try {
    const secret = typeof token === "string" ? token : undefined;
    return new ChannelClient({
      baseUrl,
      token: secret,
      timeoutMs: timeoutMs + PATIENCE_MS,
      fetch: revivingFetch(baseUrl),
    });
  } catch (error) {
    logger.error(`no agent will get a briefing until baseUrl or token is fixed: ${reasonOf(error)}`);
    return undefined;
  }
}

/**
 * Aborts after `ms`. A gateway can block for seconds while the answer lies waiting, and a plain timer would then call
 * that an outage. So this counts in steps, and a stall costs only one.
 */
export function deadline({ baseUrl }: ChannelClient, ms: number): AbortSignal {
  const controller = new AbortController();
  let steps = 0;
  const timer = setInterval(() => {
    if (++steps < DEADLINE_STEPS) return;
    clearInterval(timer);
    controller.abort(new TimeoutError(`${baseUrl} did not answer in ${ms} ms`));
  }, ms / DEADLINE_STEPS).unref();
  return controller.signal;
}

/** Starts a gone service of `ccw start`, and waits for it. A refused connection has carried nothing, so even a post is safe to repeat. */
function revivingFetch(baseUrl: string): typeof fetch {
  const send: typeof fetch = (url, init) =>
    directFetch(url, init).catch(async (error) => {
      if (error?.code !== "ECONNREFUSED" || !reviveService(baseUrl)) throw error;
      await sleep(RETRY_MS, undefined, { signal: init?.signal ?? undefined });
      return send(url, init);
    });
  return send;
}
