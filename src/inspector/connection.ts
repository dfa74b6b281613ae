import { ChannelClient } from "../client/index.ts";
import { noteServiceTime } from "./clock.ts";

const TIMEOUT_MS = 10_000;
/** The service counts its rate limit by the second. */
const RATE_WINDOW_MS = 1000;

/** Taken from the page's own address, which a proxy may have given a prefix. */
export const SERVICE_URL = location.origin + location.pathname.replace(/\/$/, "");

export function connect(token: string | undefined): ChannelClient {
  return new ChannelClient({ baseUrl: SERVICE_URL, token, timeoutMs: TIMEOUT_MS, fetch: patientFetch });
}

/** One refresh is several requests. Under a low rate limit it would never finish if it started over at each 429. */
async function patientFetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  // Messages must not end up in the browser's cache on disk.
  const send = () => fetch(input, { ...init, cache: "no-store" });
  const response = await send();
  noteServiceTime(response.headers.get("date"));
  if (response.status !== 429) return response;
  await new Promise((resolve) => setTimeout(resolve, RATE_WINDOW_MS));
  return send();
}
