import type { Call, CallOptions } from "./transport.ts";

/** Keeps a URL within the 8 KiB that common proxies allow. */
const MAX_QUERY_CHARS = 4000;

export function pathSegment(id: string, name: string): string {
  if (typeof id !== "string") throw new TypeError(`${name} must be a string`);
  // URL parsers resolve "." and "..", even when escaped. The service trims ids, so a space protects them.
  return encodeURIComponent(id === "." || id === ".." ? ` ${id}` : id.toWellFormed());
}

export function agentPath(agentId: string): string {
  return `/channel-context/${pathSegment(agentId, "agentId")}`;
}

export function channelPath(channelId: string): string {
  return `/channels/${pathSegment(channelId, "channelId")}`;
}

export function messagePath(windowSeq: number): string {
  if (!Number.isSafeInteger(windowSeq)) throw new TypeError("windowSeq must be a whole number");
  return `/messages/${windowSeq}`;
}

type Options = CallOptions & { waitMs?: number };

/** Options beside `signal` and `timeoutMs` go to the service as they are, so that it names a misspelt one. */
export function getting(path: string, { signal, timeoutMs, ...query }: Options): Call {
  return { signal, timeoutMs, method: "GET", path, query, waitMs: query.waitMs };
}

export function posting(path: string, { signal, timeoutMs, ...body }: Options): Call {
  return { signal, timeoutMs, method: "POST", path, body, waitMs: body.waitMs };
}

export function* groupsForQuery(channelIds: readonly string[]): Generator<string[]> {
  // From an untyped caller, a string would be read as its characters, and [undefined] as "remove all".
  if (!Array.isArray(channelIds) || Array.from(channelIds).some((id) => typeof id !== "string")) {
    throw new TypeError("channelIds must be an array of strings, or left out to remove all");
  }
  let group: string[] = [];
  let chars = 0;
  for (const channelId of channelIds) {
    group.push(channelId);
    chars += new URLSearchParams({ channelId }).toString().length + 1;
    if (chars < MAX_QUERY_CHARS) continue;
    yield group;
    group = [];
    chars = 0;
  }
  if (group.length > 0) yield group;
}
