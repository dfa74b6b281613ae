import { ChannelClient } from "../client/index.ts";
import { noteServiceTime } from "./clock.ts";

const TIMEOUT_MS = 10_000;

/** Taken from the page's own address, which a proxy may have given a prefix. */
export const SERVICE_URL = location.origin + location.pathname.replace(/\/$/, "");

export function connect(token: string | undefined): ChannelClient {
  // One refresh is several requests. Under a low rate limit it would never finish if it started over at each 429.
  return new ChannelClient({
    baseUrl: SERVICE_URL,
    token,
    timeoutMs: TIMEOUT_MS,
    retryRateLimited: true,
    fetch: pageFetch,
  });
}

async function pageFetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  // Messages must not end up in the browser's cache on disk.
  const response = await fetch(input, { ...init, cache: "no-store" });
  noteServiceTime(response.headers.get("date"));
  return response;
}
