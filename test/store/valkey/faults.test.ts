import { expect, it, onTestFinished, vi } from "vitest";
import { ChannelClient } from "../../../src/client/index.ts";
import { serve } from "../../support/serve.ts";
import { times } from "../handle.ts";
import { Checker } from "./checker.ts";
import { describeWithValkey, serveHere, startValkey } from "./harness.ts";
import { startCluster, startSentinel } from "./topologies.ts";

const LONG_MS = 240_000;

const twoReplicas = (store: string, options = {}) =>
  Promise.all(times(2, () => serveHere(store, {}, { channelCapacity: 10_000, ...options })));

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
    const sentinel = await startSentinel(program);
    onTestFinished(() => sentinel.dispose());
    // ioredis would print beside the service's JSON log.
    const printed = vi.spyOn(console, "warn");
    onTestFinished(() => printed.mockRestore());

    const replicas = await twoReplicas(sentinel.url);
    const checker = await new Checker(replicas.map((replica) => replica.client)).start();
    await checker.progress(50);
    await sentinel.killPrimary();
    await checker.progress(50);
    expect((await checker.verify()).resets).toEqual([1, 1]);
    expect(printed).not.toHaveBeenCalled();
  });

  it("spread tenants over a Cluster's three shards, and follow the failover of one", { timeout: LONG_MS }, async () => {
    const cluster = await startCluster(program);
    onTestFinished(() => cluster.dispose());
    const tenants = ["north", "south", "east", "west", "a}b{c", "{north}"];
    const tokens = tenants.map((tenant, i) => ({ token: `token-of-tenant-${i}`, role: "admin", tenant }));
    const replicas = await twoReplicas(cluster.url, { tokens });
    const checkers = await Promise.all(
      tenants.map((_, i) =>
        new Checker(
          replicas.map((replica) => new ChannelClient({ baseUrl: replica.url, token: `token-of-tenant-${i}` })),
        ).start(`t${i}`),
      ),
    );
    await Promise.all(checkers.map((checker) => checker.progress(20)));
    const tenantCounts = await Promise.all(
      cluster.shards.map(async (shard) => (await shard.call<string[]>("KEYS", "*:meta")).length),
    );
    expect(tenantCounts).not.toContain(0);

    await cluster.killPrimary();
    await Promise.all(checkers.map((checker) => checker.progress(20)));
    const results = await Promise.all(checkers.map((checker) => checker.verify()));
    expect(results.filter(({ resets }) => resets[0] > 0)).toHaveLength(tenantCounts[0]);
  });
});
