import { freePort, until } from "../../support/processes.ts";
import { ValkeyServer } from "../../support/valkey.ts";

/** Servers in which the first primary has a standby. */
export interface Topology {
  url: string;
  primaries(): ValkeyServer[];
  /** Kills the first primary, once, and has its standby take over. */
  killPrimary(): Promise<void>;
  dispose(): Promise<unknown>;
}

const hosts = (servers: { port: number }[]) => servers.map(({ port }) => `127.0.0.1:${port}`).join(",");
const start = async (...args: Parameters<typeof ValkeyServer.create>) => (await ValkeyServer.create(...args)).start();

/** With a password, and with a Sentinel in the address that is down. */
export async function startSentinel(program: string): Promise<Topology> {
  const password = "p@ss/word";
  const secured = () => [`requirepass "${password}"`, `masterauth "${password}"`];
  const [first, standby] = [await start(program, secured, { password }), await start(program, secured, { password })];
  await standby.follow(first);
  const sentinel = await start(program, () => [
    `sentinel monitor main 127.0.0.1 ${first.port} 1`,
    `sentinel auth-pass main "${password}"`,
  ]);
  await until("word of the standby", async () =>
    (await sentinel.call<string[][]>("SENTINEL", "REPLICAS", "main")).flat().includes("ok"),
  );
  let primary = first;
  return {
    url: `redis+sentinel://:${encodeURIComponent(password)}@${hosts([{ port: await freePort() }, sentinel])}/main`,
    primaries: () => [primary],
    async killPrimary() {
      await first.crash();
      await until("the order", () => sentinel.call("SENTINEL", "FAILOVER", "main"));
      const address = () => sentinel.call<string[]>("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main");
      await until("the failover", async () => (await address())[1] === String(standby.port));
      primary = standby;
    },
    dispose: () => Promise.all([first, standby, sentinel].map((server) => server.dispose())),
  };
}

/** Three shards. The first holds the tenant "t". */
export async function startCluster(program: string): Promise<Topology> {
  const nodes: ValkeyServer[] = [];
  for (const slots of [[10_924, 16_383], [5462, 10_923], [0, 5461], undefined]) {
    const busPort = await freePort();
    const node = await start(program, () => [
      "cluster-enabled yes",
      `cluster-port ${busPort}`,
      // The test orders the failover, so the timeout only sets how fast the nodes gossip.
      "cluster-replica-no-failover yes",
      "cluster-node-timeout 2000",
      "repl-ping-replica-period 1",
    ]);
    await node.call("CLUSTER", "SET-CONFIG-EPOCH", nodes.length + 1);
    if (slots) await node.call("CLUSTER", "ADDSLOTSRANGE", ...slots);
    for (const other of nodes) await other.call("CLUSTER", "MEET", "127.0.0.1", node.port, busPort);
    nodes.push(node);
  }
  const [shards, standby] = [nodes.slice(0, 3), nodes[3]];
  const allSay = async (servers: ValkeyServer[], question: string, answer: string) => {
    for (const node of servers)
      await until(answer, async () => (await node.call("CLUSTER", question)).includes(answer));
  };
  const firstId = await shards[0].call("CLUSTER", "MYID");
  await until("the standby's primary", () => standby.call("CLUSTER", "REPLICATE", firstId));
  await standby.synced();
  await allSay(nodes, "INFO", "cluster_state:ok");
  await allSay(nodes, "NODES", "slave");
  return {
    url: `redis+cluster://${hosts(shards)}`,
    primaries: () => shards,
    async killPrimary() {
      await shards[0].crash();
      await standby.call("CLUSTER", "FAILOVER", "TAKEOVER");
      shards[0] = standby;
      for (const node of shards)
        await until(
          "the new slots",
          async () => !JSON.stringify(await node.call("CLUSTER", "SLOTS")).includes(firstId),
        );
      await allSay(shards, "INFO", "cluster_state:ok");
    },
    dispose: () => Promise.all(nodes.map((node) => node.dispose())),
  };
}
