import { keyOf } from "../../../src/store/valkey/keys.ts";
import type { ValkeyServer } from "../../support/valkey.ts";

type Keys = Record<string, { type: string; items: string[] }>;

/** Every key's whole content. Latin-1 maps each byte to one character. */
export function dump(server: ValkeyServer): Promise<Keys> {
  const reads = { hash: ["hGetAll"], zset: ["ZRANGE", 0, -1], list: ["LRANGE", 0, -1], stream: ["XRANGE", "-", "+"] };
  return server.session(async (redis) => {
    const keys: Keys = {};
    for (const key of (await redis.keys("*")).sort()) {
      const type = await redis.type(key);
      if (type === "none") continue;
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

/** As if this server had held the keys of tenant "t" all along. */
export async function restoreInSameEpoch(server: ValkeyServer, keys: Keys) {
  await restore(server, keys);
  const [, replid] = /master_replid:(\w+)/.exec(await server.call("INFO", "replication"));
  await server.call("HSET", keyOf("t", "meta"), "replid", replid);
}
