import { connect } from "node:net";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import type { AccessPolicy } from "../../src/http/access/policy.ts";
import { type AppOptions, buildApp } from "../../src/http/app.ts";
import { Metrics } from "../../src/http/metrics.ts";
import { NO_STORE } from "../../src/store/unshared.ts";
import type { WindowOptions } from "../../src/window/options.ts";
import { Windows } from "../../src/window/windows.ts";

type Options = Partial<WindowOptions & AccessPolicy & Pick<AppOptions, "store" | "model" | "beforeRoutes">>;

/** The API in this process, on a memory store unless given another, closed when the current test ends. */
export async function startApp(options: Options = {}) {
  const metrics = new Metrics();
  const logLines: string[] = [];
  const store =
    options.store ??
    new Windows(NO_STORE, {
      channelCapacity: 100,
      maxBytes: 2 ** 28,
      ttlMs: 86_400_000,
      historyMs: 86_400_000,
      wakesPerHour: 20,
      onLoss: (cause) => metrics.countLoss(cause),
      ...options,
    });
  const logger = pino({ level: "trace" }, { write: (line) => logLines.push(line) });
  const access = { tokens: [], isLoopback: true, ...options };
  const app = await buildApp({
    store,
    access,
    metrics,
    logger,
    model: options.model,
    limits: options.limits,
    beforeRoutes: options.beforeRoutes,
  });
  const url = await app.listen({ host: "127.0.0.1", port: 0 });
  onTestFinished(async () => {
    app.server.closeAllConnections();
    await Promise.all([app.close(), store.close()]);
  });

  async function call(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const isRaw = body === undefined || typeof body === "string" || Buffer.isBuffer(body);
    const reply = await app.inject({
      method: method as "GET",
      url: path,
      headers,
      payload: isRaw ? body : JSON.stringify(body),
    });
    const isJson = /json/.test(String(reply.headers["content-type"])) && reply.body !== "";
    return {
      status: reply.statusCode,
      headers: reply.headers,
      text: reply.body,
      json: isJson ? reply.json() : undefined,
    };
  }
  const metric = async (name: string) => {
    const line = (await call("GET", "/metrics")).text.split("\n").find((text) => text.startsWith(`${name} `));
    return Number(line?.slice(name.length));
  };
  return {
    app,
    store,
    url,
    call,
    metric,
    log: () => logLines.join(""),
    associate: (agentId: string, channelIds: string[], tags?: string[]) =>
      call("POST", "/associations", { agentId, channelIds, tags }),
    send: (body: unknown, headers?: Record<string, string>) => call("POST", "/messages", body, headers),
    read: async (agentId: string, query = "") =>
      (await call("GET", `/channel-context/${encodeURIComponent(agentId)}?${query}`)).json,
    /** A bare TCP connection, for peers that no HTTP library would imitate. */
    socket() {
      const socket = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => {});
      onTestFinished(() => void socket.destroy());
      return socket;
    },
  };
}

export const contents = (window: { messages: { content: string }[] }) =>
  window.messages.map((message) => message.content);
