import { expect, it, onTestFinished, vi } from "vitest";
import { ChannelClient } from "../../../src/client/index.ts";
import { freePort, until } from "../../support/processes.ts";
import { serve } from "../../support/serve.ts";
import type { ValkeyServer } from "../../support/valkey.ts";
import { times } from "../handle.ts";
import { Checker } from "./checker.ts";
import { describeWithValkey, serveHere, startValkey } from "./harness.ts";

const LONG_MS = 240_000;

const twoReplicas = (store: string, options = {}) =>
  Promise.all(times(2, () => serveHere(store, {}, { channelCapacity: 10_000, ...options })));
const isInSync = async (replica: ValkeyServer) =>
  (await replica.call("INFO", "replication")).includes("master_link_status:up");
const hosts = (servers: { port: number }[]) => servers.map(({ port }) => `127.0.0.1:${port}`).join(",");

describeWithValkey("replicas under load on Valkey", (program) => {
  it("deliver every acknowledged message once when a replica is killed and connections are cut", {
    timeout: LONG_MS,
  }, async () => {
    const server = await startValkey(program);
    const replicas = await Promise.all([
      serve({ CCW_STORE: server.url, CCW_CHANNEL_CAPACITY: "10000" }),
      serveHere(server.url, {}, { channelCapacity: 10_000 }),
    ]);
    const checker = await new Checker(replicas.map((replica) => replica.client)).start();
    for (let cut = 0; cut < 5; cut++) {
      await checker.progress(20);
      await server.call("CLIENT", "KILL", "TYPE", "normal");
    }
    await checker.progress(50);
    await replicas[0].stop("SIGKILL");
    await checker.progress(50);
    expect(await checker.verify()).toEqual({ resets: [0, 0], excusedByReset: 0 });
  });

  it("give a reset when the store is killed and restored from an older snapshot", { timeout: LONG_MS }, async () => {
    const server = await startValkey(program);
    const checker = await new Checker((await twoReplicas(server.url)).map((replica) => replica.client)).start();
    await checker.progress(50);
    await server.call("SAVE");
    await checker.progress(50);
    await server.crash();
    await server.start();
    await checker.progress(50);
    expect((await checker.verify()).resets).toEqual([1, 1]);
  });

  it("follow a Sentinel failover, though one Sentinel is down", { timeout: LONG_MS }, async () => {
    const login = { password: "p@ss/word" };
    const secured = [`requirepass "${login.password}"`, `masterauth "${login.password}"`];
    const primary = await startValkey(program, () => secured, login);
    const standby = await startValkey(program, () => [...secured, `replicaof 127.0.0.1 ${primary.port}`], login);
    await until("the standby", () => isInSync(standby));
    const watch = [`sentinel monitor main 127.0.0.1 ${primary.port} 1`, `sentinel auth-pass main "${login.password}"`];
    const sentinel = await startValkey(program, () => watch);
    const sentinels = [{ port: await freePort() }, sentinel];
    // ioredis would print beside the service's JSON log.
    const printed = vi.spyOn(console, "warn");
    onTestFinished(() => printed.mockRestore());

    const replicas = await twoReplicas(
      `redis+sentinel://:${encodeURIComponent(login.password)}@${hosts(sentinels)}/main`,
    );
    const checker = await new Checker(replicas.map((replica) => replica.client)).start();
    await checker.progress(50);
    await primary.crash();
    await until("the failover", () => sentinel.call("SENTINEL", "FAILOVER", "main"));
    await checker.progress(50);
    expect((await checker.verify()).resets).toEqual([1, 1]);
    expect(await standby.call("INFO", "replication")).toContain("role:master");
    expect(printed).not.toHaveBeenCalled();
  });

  it("use the store's password on Sentinels that ask for one", async () => {
    const login = { password: "shared" };
    const primary = await startValkey(program, () => ["requirepass shared"], login);
    const watch = [
      "requirepass shared",
      `sentinel monitor main 127.0.0.1 ${primary.port} 1`,
      "sentinel auth-pass main shared",
    ];
    const sentinel = await startValkey(program, () => watch, login);
    const { client } = await serveHere(`redis+sentinel://:shared@${hosts([sentinel])}/main`);
    expect(await until("the store", () => client.associate("a", ["c"]))).toMatchObject({ channelIds: ["c"] });
  });

  it("spread tenants over a Cluster's three shards, and follow the failover of one", { timeout: LONG_MS }, async () => {
    const { shards, standby } = await startCluster(program);
    const tenants = ["north", "south", "east", "west", "a}b{c", "{north}"];
    const tokens = tenants.map((tenant, i) => ({ token: `token-of-tenant-${i}`, role: "admin", tenant }));
    const replicas = await twoReplicas(`redis+cluster://${hosts(shards)}`, { tokens });
    const checkers = await Promise.all(
      tenants.map((_, i) =>
        new Checker(
          replicas.map(({ url }) => new ChannelClient({ baseUrl: url, token: `token-of-tenant-${i}` })),
        ).start(`t${i}`),
      ),
    );
    await Promise.all(checkers.map((checker) => checker.progress(20)));
    const keyCounts = await Promise.all(shards.map((shard) => shard.call<number>("DBSIZE")));
    expect(keyCounts.every((count) => count > 0 && count % 5 === 0)).toBe(true);

    await shards[0].crash();
    await standby.call("CLUSTER", "FAILOVER", "TAKEOVER");
    await Promise.all(checkers.map((checker) => checker.progress(20)));
    const results = await Promise.all(checkers.map((checker) => checker.verify()));
    expect(results.filter(({ resets }) => resets[0] > 0)).toHaveLength(keyCounts[0] / 5);
  });
});

/** Three shards, the first with a standby. */
async function startCluster(program: string) {
  const nodes: ValkeyServer[] = [];
  for (let i = 0; i < 4; i++) {
    const busPort = await freePort();
    const config = [
      "cluster-enabled yes",
      `cluster-port ${busPort}`,
      // The test orders the failover, so the timeout only sets how fast the nodes gossip.
      "cluster-replica-no-failover yes",
      "cluster-node-timeout 2000",
      "repl-ping-replica-period 1",
    ];
    const node = await startValkey(program, () => config);
    await node.call("CLUSTER", "SET-CONFIG-EPOCH", i + 1);
    if (i < 3) await node.call("CLUSTER", "ADDSLOTSRANGE", i * 5462, Math.min(16_383, (i + 1) * 5462 - 1));
    for (const other of nodes) await other.call("CLUSTER", "MEET", "127.0.0.1", node.port, busPort);
    nodes.push(node);
  }
  const [shards, standby] = [nodes.slice(0, 3), nodes[3]];
  await until("the standby's primary", async () =>
    standby.call("CLUSTER", "REPLICATE", await shards[0].call("CLUSTER", "MYID")),
  );
  await until("the standby", () => isInSync(standby));
  for (const node of nodes) {
    await until("the Cluster", async () => (await node.call("CLUSTER", "INFO")).includes("cluster_state:ok"));
    await until("word of the standby", async () => (await node.call("CLUSTER", "NODES")).includes("slave"));
  }
  return { shards, standby };
}
