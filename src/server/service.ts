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
import { FolderError } from "../store/memory/folder/folder-error.ts";
import { MemoryStore } from "../store/memory/memory-store.ts";
import type { StoreOptions, WindowStore } from "../window/store.ts";

/** How long requests in progress get to finish at shutdown. */
const SHUTDOWN_GRACE_MS = 2500;
const SHORT_TOKEN_CHARS = 16;

export interface Service {
  /** Where this machine reaches it. */
  url: string;
  stop(): Promise<void>;
}

/** Wires the store to the API and listens. Throws a `SettingError` for anything that the operator must fix. */
export async function startService(settings: Settings, logger: Logger, metrics: Metrics): Promise<Service> {
  const access = loadAccessPolicy(settings);
  const store = await openStore(settings, logger, {
    channelCapacity: settings.channelCapacity,
    maxBytes: settings.maxBytes,
    ttlMs: settings.ttl,
    // Those who run Valkey have sized it without a history.
    historyMs: settings.history ?? (settings.store === "memory" ? settings.ttl : 0),
    onLoss: (cause, count) => metrics.countLoss(cause, count),
  });
  const app = await buildApp({ store, access, metrics, logger });
  try {
    await listen(app, settings);
  } catch (error) {
    await store.close();
    throw error;
  }
  if (settings.store === "memory") sayWhatIsKept(settings.dataDir, logger);
  warnOfWeakAccess(access, logger);
  const unwatchTokens = watchTokens(settings, access.tokens, logger, (tokens) => {
    app.gate.replaceTokens(tokens);
    warnOfWeakAccess({ ...access, tokens }, logger);
  });
  app.server.once("close", unwatchTokens);
  return { url: localUrl(app.server.address() as AddressInfo), stop: () => drain(app).then(() => store.close()) };
}

async function openStore({ store, dataDir }: Settings, logger: Logger, options: StoreOptions): Promise<WindowStore> {
  if (store !== "memory") {
    const { ValkeyStore } = await import("../store/valkey/valkey-store.ts");
    return ValkeyStore.open(store, options, logger);
  }
  if (dataDir === undefined) return new MemoryStore(options);
  try {
    return await MemoryStore.inFolder(dataDir, options, logger);
  } catch (error) {
    throw error instanceof FolderError ? new SettingError(`CCW_DATA_DIR ${resolve(dataDir)} ${error.message}`) : error;
  }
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

function sayWhatIsKept(dataDir: string | undefined, logger: Logger): void {
  if (dataDir === undefined)
    logger.warn("a restart forgets all messages and associations; set CCW_DATA_DIR to keep them");
  else logger.info({ folder: resolve(dataDir) }, "keeping data");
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
