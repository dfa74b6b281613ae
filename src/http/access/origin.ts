import type { IncomingHttpHeaders } from "node:http";
import { Refusal } from "../../protocol/problem.ts";

const LOOPBACK_HOST = /^(?:localhost\.?|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/i;

/**
 * Without tokens, any web page could post to the service: directly, which Origin gives away, or through a name
 * of its own that resolves to loopback, which Host does.
 */
export function refuseForeignPage({ host, origin }: IncomingHttpHeaders, isLoopback: boolean): void {
  if (isLoopback && host !== undefined && !LOOPBACK_HOST.test(host)) throw foreign("Host", "a loopback address");
  if (origin !== undefined && !isOwnOrigin(origin, host ?? "")) throw foreign("Origin", "the service's own");
}

function isOwnOrigin(origin: string, host: string): boolean {
  const originHost = /^https?:\/\/(.+)$/i.exec(origin)?.[1] ?? "";
  if (originHost !== "" && originHost.toLowerCase() === host.toLowerCase()) return true;
  const portOf = (authority: string) => /:(\d+)$/.exec(authority)?.[1];
  return LOOPBACK_HOST.test(originHost) && LOOPBACK_HOST.test(host) && portOf(originHost) === portOf(host);
}

function foreign(header: string, expected: string): Refusal {
  const detail = `without tokens, ${header} must be ${expected}; set CCW_ADMIN_TOKEN to serve other hosts and pages`;
  return new Refusal("foreign_origin", detail, { field: header });
}
