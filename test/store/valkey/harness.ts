import { afterAll, beforeAll, onTestFinished } from "vitest";
import { parseStoreAddress } from "../../../src/store/valkey/address.ts";
import { type Timing, ValkeyStore } from "../../../src/store/valkey/valkey-store.ts";
import type { Head, RecordChange } from "../../../src/window/records.ts";
import { Windows } from "../../../src/window/windows.ts";
import { findProgram } from "../../support/processes.ts";
import { describeNeeding } from "../../support/programs.ts";
import { VALKEY_PROGRAMS, ValkeyServer } from "../../support/valkey.ts";
import type { OpenStore } from "../handle.ts";

/** Longer than any test may last. */
export const NEVER_MS = 600_000;

export function describeWithValkey(name: string, suite: (program: string) => void) {
  describeNeeding(findProgram(...VALKEY_PROGRAMS), "valkey-server or redis-server on PATH", name, suite);
}

/** A suite on one server, which is emptied for each engine that is not a restart. */
export function describeOnValkey(name: string, suite: (open: OpenStore) => void) {
  describeWithValkey(name, (program) => {
    let server: ValkeyServer;
    beforeAll(async () => {
      server = await (await ValkeyServer.create(program)).start();
    });
    afterAll(() => server.dispose());
    suite(async (options, isRestart) => {
      if (!isRestart) await server.call("FLUSHALL");
      return new Windows(await ValkeyStore.open(parseStoreAddress(server.url), { info() {}, warn() {} }), options);
    });
  });
}

/** A server that ends with the current test. */
export async function startValkey(...args: Parameters<typeof ValkeyServer.create>) {
  const server = await ValkeyServer.create(...args);
  onTestFinished(() => server.dispose());
  return server.start();
}

export const put = (key: string | number, value: unknown = key): RecordChange => ["x", `${key}`, JSON.stringify(value)];
export const remove = (key: string | number): RecordChange => ["x", `${key}`, undefined];

/** A replica's copy of tenant "t", kept as the engine keeps it. Nothing in it times out unless the test asks for that. */
export async function openCopy(url: string, timing: Partial<Timing> = {}) {
  const silent = { info() {}, warn() {} };
  const store = await ValkeyStore.open(parseStoreAddress(url), silent, {
    timeoutMs: NEVER_MS,
    beatMs: NEVER_MS,
    ...timing,
  });
  onTestFinished(() => store.close());
  const records = store.tenant("t");
  const held = new Map<string, string>();
  const take = (changes: readonly RecordChange[]) => {
    for (const [kind, key, json] of changes) {
      if (json === undefined) held.delete(`${kind} ${key}`);
      else held.set(`${kind} ${key}`, json);
    }
  };
  const copy = {
    store,
    records,
    held,
    take,
    head: undefined as Head | undefined,
    async load() {
      held.clear();
      copy.head = await records.load(take);
    },
    async commit(changes: RecordChange[] = [], frees = false) {
      const commit = await records.commit(copy.head, { changes, frees, erases: frees });
      if (commit.outcome === "reload") await copy.load();
      if (commit.outcome === "behind") take(commit.missed);
      if (commit.outcome === "committed") take(changes);
      if ("head" in commit) copy.head = commit.head;
      return commit.outcome;
    },
    /** Gives how many tries it took. */
    async write(...changes: RecordChange[]) {
      let tries = 1;
      while ((await copy.commit(changes)) !== "committed") tries++;
      return tries;
    },
  };
  await copy.load();
  return copy;
}

type Keys = Record<string, { type: string; items: string[] }>;

/** Every key's whole content. Latin-1 maps each byte to one character. */
export function dump(server: ValkeyServer): Promise<Keys> {
  const reads = { hash: ["hGetAll"], zset: ["ZRANGE", 0, -1], list: ["LRANGE", 0, -1], stream: ["XRANGE", "-", "+"] };
  return server.session(async (redis) => {
    const keys: Keys = {};
    for (const key of (await redis.keys("*")).sort()) {
      const type = await redis.type(key);
      const [command, ...range] = reads[type];
      const items = (await redis.callBuffer(command, key, ...range)) as Buffer[];
      keys[key] = { type, items: items.flat(2).map((item) => item.toString("latin1")) };
    }
    return keys;
  });
}

/** Replaces all keys at once, as a restore into the running server would. */
export async function restore(server: ValkeyServer, keys: Keys) {
  await server.session(async (redis) => {
    const transaction = redis.multi().flushall();
    for (const [key, { type, items }] of Object.entries(keys)) {
      const bytes = items.map((item) => Buffer.from(item, "latin1"));
      if (type === "hash") transaction.hset(key, bytes);
      if (type === "zset") transaction.call("ZADD", [key, ...bytes.flatMap((member) => [0, member])]);
      for (let at = 0; type === "stream" && at < bytes.length; at += 3)
        transaction.call("XADD", key, ...bytes.slice(at, at + 3));
    }
    await transaction.exec();
  });
}
