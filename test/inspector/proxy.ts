import { once } from "node:events";
import { createServer, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

const PREFIX = "/tools/ccw";

export interface ReverseProxy {
  url: string;
  /** The service's. */
  port: number;
  /** Sees each path before it is forwarded. It may delay the request, or answer in the service's place. */
  intercept?: (path: string, response: ServerResponse) => unknown;
}

/** Serves the service under a path prefix, and nothing outside it, until the current test ends. */
export async function proxyTo(port: number): Promise<ReverseProxy> {
  const server = createServer(async (incoming, response) => {
    const { url = "", method, headers } = incoming;
    if (!url.startsWith(`${PREFIX}/`)) return response.writeHead(404).end();
    const path = url.slice(PREFIX.length);
    await proxy.intercept?.(path, response);
    if (response.headersSent || response.destroyed) return;
    const forwarded = request({ host: "127.0.0.1", port: proxy.port, method, path, headers }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
    }).on("error", () => response.writeHead(502).end("Bad Gateway"));
    incoming.pipe(forwarded);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const proxy: ReverseProxy = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PREFIX}`, port };
  return proxy;
}
