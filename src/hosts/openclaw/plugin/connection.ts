import { setTimeout as sleep } from "node:timers/promises";
import { ChannelClient } from "../../../client/client.ts";
import { directFetch } from "../../../client/direct-fetch.ts";
import { reviveService } from "../../background/launch.ts";
import type { HostLogger } from "./host.ts";
import { reasonOf } from "./plugin.ts";
import type { PluginSettings } from "./settings.ts";

const RETRY_MS = 100;

/** Gives undefined, after logging why, if the settings allow no client. */
export function connect({ baseUrl, token, timeoutMs }: PluginSettings, logger: HostLogger): ChannelClient | undefined {
  // OpenClaw replaces a SecretRef with its secret.
  if (typeof token === "object") logger.warn("OpenClaw has not resolved the token's SecretRef, so no token is sent");
  try {
    const secret = typeof token === "string" ? token : undefined;
    return new ChannelClient({ baseUrl, token: secret, timeoutMs, fetch: revivingFetch(baseUrl) });
  } catch (error) {
    logger.error(`no agent will get a briefing until baseUrl or token is fixed: ${reasonOf(error)}`);
    return undefined;
  }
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
