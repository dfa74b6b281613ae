import { afterAll, beforeAll, onTestFinished } from "vitest";
import { ChannelClient } from "../../../src/client/index.ts";
import { parseStoreAddress } from "../../../src/store/valkey/address.ts";
import { type Timing, ValkeyStore } from "../../../src/store/valkey/valkey-store.ts";
import type { StoreOptions } from "../../../src/window/store.ts";
import { startApp } from "../../support/app.ts";
import { findProgram } from "../../support/processes.ts";
import { describeNeeding } from "../../support/programs.ts";
import { VALKEY_PROGRAMS, ValkeyServer } from "../../support/valkey.ts";
import { BOUNDS, handle, type OpenStore } from "../handle.ts";

export function describeWithValkey(name: string, suite: (program: string) => void) {
  describeNeeding(findProgram(...VALKEY_PROGRAMS), "valkey-server or redis-server on PATH", name, suite);
}

/** A suite on one server, which is emptied for each store that is not a restart. */
export function describeOnValkey(name: string, suite: (open: OpenStore) => void) {
  describeWithValkey(name, (program) => {
    let server: ValkeyServer;
    beforeAll(async () => {
      server = await (await ValkeyServer.create(program)).start();
    });
    afterAll(() => server.dispose());
    suite(async (options, isRestart) => {
      if (!isRestart) await server.call("FLUSHALL");
      return openStore(server.url, options);
    });
  });
}

/** A server that ends with the current test. */
export async function startValkey(...args: Parameters<typeof ValkeyServer.create>) {
  const server = await ValkeyServer.create(...args);
  onTestFinished(() => server.dispose());
  return server.start();
}

export function openStore(url: string, options: StoreOptions) {
  return ValkeyStore.open(parseStoreAddress(url), options, { info() {}, warn() {} });
}

/** One replica's view of tenant "t", closed when the current test ends. */
export async function openReplica(server: ValkeyServer, options: Partial<StoreOptions> = {}) {
  const store = await openStore(server.url, { ...BOUNDS, ...options });
  onTestFinished(() => store.close());
  return handle(store.tenant("t"));
}

/** Longer than any test may last. */
export const NEVER_MS = 600_000;

/** The API on Valkey in this process. Nothing in it times out unless the test asks for that. */
export async function serveHere(
  url: string,
  timing: Partial<Timing> = {},
  options: Parameters<typeof startApp>[0] = {},
) {
  let output = "";
  const note = (details: object, message: string) => (output += `${message} ${JSON.stringify(details)}\n`);
  const store = await ValkeyStore.open(
    parseStoreAddress(url),
    { ...BOUNDS, ttlMs: NEVER_MS, historyMs: 0, ...options },
    { info: note, warn: note },
    { timeoutMs: NEVER_MS, sweepMs: 50, ...timing },
  );
  const app = await startApp({ limits: { queueMs: NEVER_MS }, ...options, store });
  const client = new ChannelClient({ baseUrl: app.url, timeoutMs: NEVER_MS });
  return { ...app, client, output: () => output + app.log() };
}

/** Every key's whole content. Latin-1 maps each byte to one character. */
export function dump(server: ValkeyServer) {
  return server.session(async (redis) => {
    const keys: Record<string, { type: string; items: string[] }> = {};
    for (const key of (await redis.keys("*")).sort()) {
      const type = await redis.type(key);
      const items = await (type === "hash" ? redis.callBuffer("hGetAll", key) : redis.callBuffer("ZRANGE", key, 0, -1));
      keys[key] = { type, items: (items as Buffer[]).map((item) => item.toString("latin1")) };
    }
    return keys;
  });
}

export async function load(server: ValkeyServer, keys: Awaited<ReturnType<typeof dump>>) {
  await server.session(async (redis) => {
    const transaction = redis.multi().flushall();
    for (const [key, { type, items }] of Object.entries(keys)) {
      const bytes = items.map((item) => Buffer.from(item, "latin1"));
      if (type === "hash") transaction.hset(key, ...bytes);
      else transaction.zadd(key, ...bytes.flatMap((member) => [0, member]));
    }
    await transaction.exec();
  });
}
