import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import type { FastifyInstance } from "fastify";
import type { Logger } from "pino";
import { loadAccessPolicy } from "../config/access-policy.ts";
import type { Settings } from "../config/settings.ts";
import { SettingError } from "../config/values.ts";
import { watchTokens } from "../config/watch-tokens.ts";
import type { AccessPolicy } from "../http/access/policy.ts";
import { buildApp } from "../http/app.ts";
import type { Metrics } from "../http/metrics.ts";
import { ModelFault } from "../meaning/fault.ts";
import { openModel } from "../meaning/model.ts";
import type { Windows } from "../window/windows.ts";
import { openWindows, sayWhatIsKept } from "./open-windows.ts";

/** How long requests in progress get to finish at shutdown. */
const SHUTDOWN_GRACE_MS = 2500;
const SHORT_TOKEN_CHARS = 16;

export interface Service {
  /** Where this machine reaches it. */
  url: string;
  stop(): Promise<void>;
}

/** Wires the model and the store to the API, and listens. Throws a `SettingError` for anything that the operator must fix. */
export async function startService(settings: Settings, logger: Logger, metrics: Metrics): Promise<Service> {
  const access = loadAccessPolicy(settings);
  const model = await openModel(settings.model, logger).catch((error) => {
    throw error instanceof ModelFault
      ? new SettingError(`CCW_MODEL ${resolve(settings.model)} ${error.message}`)
      : error;
  });
  let store: Windows | undefined;
  const close = () => model.close().then(() => store?.close());
  let app: FastifyInstance;
  try {
    store = await openWindows(settings, logger, {
      channelCapacity: settings.channelCapacity,
      maxBytes: settings.maxBytes,
      ttlMs: settings.ttl,
      historyMs: settings.history,
      wakesPerHour: settings.wakes,
      modelId: model.id,
      onLoss: (cause) => metrics.countLoss(cause),
    });
    store.forEachWindow((window) => model.follow(window));
    app = await buildApp({ store, model, access, metrics, logger });
    await listen(app, settings);
  } catch (error) {
    await close();
    throw error;
  }
  sayWhatIsKept(settings, logger);
  warnOfWeakAccess(access, logger);
  const unwatchTokens = watchTokens(settings, access.tokens, logger, (tokens) => {
    app.gate.replaceTokens(tokens);
    warnOfWeakAccess({ ...access, tokens }, logger);
  });
  app.server.once("close", unwatchTokens);
  return { url: localUrl(app.server.address() as AddressInfo), stop: () => drain(app).then(close) };
}

async function listen(app: FastifyInstance, { host, port }: Settings): Promise<void> {
  try {
    await app.listen({ host, port, backlog: 4096, listenTextResolver: (address) => `listening on ${address}` });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE")
      throw new SettingError(`port ${port} is in use on ${host}; choose another with CCW_PORT or --port`);
    if (syscall) throw new SettingError(`cannot listen on CCW_HOST ${host}, CCW_PORT ${port} (${code})`);
    throw error;
  }
}

async function drain(app: FastifyInstance): Promise<void> {
  // A connection whose request finishes after the close began would otherwise stay open for its keep-alive time.
  const idleCloser = setInterval(() => app.server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => app.server.closeAllConnections(), SHUTDOWN_GRACE_MS);
  await app.close();
  clearInterval(idleCloser);
  clearTimeout(deadline);
}

function warnOfWeakAccess({ tokens, isLoopback }: AccessPolicy, logger: Logger): void {
  if (tokens.length === 0 && !isLoopback) logger.warn("no tokens: anyone who can reach this port can read and write");
  if (tokens.some(({ token }) => token.length < SHORT_TOKEN_CHARS)) {
    logger.warn("a token is short enough to guess; make one with: openssl rand -hex 32");
  }
}

function localUrl({ address, port }: AddressInfo): string {
  const host = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : address;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}
