import { freePort, until } from "../../support/processes.ts";
import { ValkeyServer } from "../../support/valkey.ts";

const PASSWORD = "p@ss/word";
const LOGIN = `:${encodeURIComponent(PASSWORD)}@`;

const hosts = (servers: { port: number }[]) => servers.map(({ port }) => `127.0.0.1:${port}`).join(",");

async function startSecured(program: string, config: string[] = []) {
  const lines = () => [`requirepass "${PASSWORD}"`, `masterauth "${PASSWORD}"`, ...config];
  return (await ValkeyServer.create(program, lines, { password: PASSWORD })).start();
}

/** Servers with a password. `primary` holds the tenant "t", and has a standby. */
export abstract class Topology {
  abstract readonly url: string;

  constructor(
    public primary: ValkeyServer,
    public standby: ValkeyServer,
    readonly others: ValkeyServer[],
  ) {}

  abstract get shards(): ValkeyServer[];
  /** Has `primary` take over from `standby`, which is dead. */
  protected abstract promote(): Promise<void>;
  protected abstract rejoin(): Promise<void>;

  /** Lets the standby have all that was written so far, and nothing more. */
  async cutOffStandby(): Promise<void> {
    await this.standby.call("CONFIG", "SET", "masterauth", PASSWORD);
    await this.standby.synced();
    await this.primary.session((redis) => redis.pipeline().publish("mark", "").wait(1, 0).exec());
    await this.standby.call("CONFIG", "SET", "masterauth", "wrong");
    await this.standby.call("CLIENT", "KILL", "TYPE", "master");
  }

  async killPrimary(): Promise<void> {
    await this.primary.crash();
    [this.primary, this.standby] = [this.standby, this.primary];
    await this.promote();
  }

  /** Starts the killed server again, as the standby. */
  async revive(): Promise<void> {
    await this.standby.start();
    await this.standby.call("CONFIG", "SET", "masterauth", PASSWORD);
    await this.rejoin();
  }

  async dispose(): Promise<void> {
    await Promise.all([this.primary, this.standby, ...this.others].map((server) => server.dispose()));
  }
}

class SentinelTopology extends Topology {
  url = "";

  get shards() {
    return [this.primary];
  }

  protected async promote() {
    const [sentinel] = this.others;
    await until("the order", () => sentinel.call("SENTINEL", "FAILOVER", "main"));
    const port = async () => (await sentinel.call<string[]>("SENTINEL", "MASTER", "main"))[5];
    await until("the failover", async () => (await port()) === String(this.primary.port));
  }

  protected rejoin() {
    return this.standby.follow(this.primary);
  }
}

/** One Sentinel in its address is down. */
export async function startSentinel(program: string): Promise<Topology> {
  const [primary, standby] = [await startSecured(program), await startSecured(program)];
  await standby.follow(primary);
  const watch = [`sentinel monitor main 127.0.0.1 ${primary.port} 1`, `sentinel auth-pass main "${PASSWORD}"`];
  const sentinel = await (await ValkeyServer.create(program, () => watch)).start();
  await sentinel.call("SENTINEL", "DEBUG", "PING-PERIOD", 100, "INFO-PERIOD", 500);
  const topology = new SentinelTopology(primary, standby, [sentinel]);
  topology.url = `redis+sentinel://${LOGIN}${hosts([{ port: await freePort() }, sentinel])}/main`;
  return topology;
}

class ClusterTopology extends Topology {
  readonly url = `redis+cluster://${LOGIN}${hosts(this.shards)}`;

  get shards() {
    return [this.primary, ...this.others];
  }

  protected async promote() {
    await this.primary.call("CLUSTER", "FAILOVER", "TAKEOVER");
    await this.agree(this.shards);
  }

  async rejoin() {
    await this.standby.synced();
    await this.agree([...this.shards, this.standby]);
  }

  async agree(nodes: ValkeyServer[]) {
    type Slots = [first: number, last: number, primary: [host: string, port: number]][];
    const isSettled = async (node: ValkeyServer) =>
      (await node.call("CLUSTER", "INFO")).includes("cluster_state:ok") &&
      (await node.call<Slots>("CLUSTER", "SLOTS")).some(([, , [, port]]) => port === this.primary.port);
    for (const node of nodes) await until("the Cluster", () => isSettled(node));
  }
}

/** Three shards. */
export async function startCluster(program: string): Promise<Topology> {
  const nodes: ValkeyServer[] = [];
  for (const slots of [[10_924, 16_383], undefined, [5462, 10_923], [0, 5461]]) {
    const busPort = await freePort();
    const node = await startSecured(program, [
      "cluster-enabled yes",
      `cluster-port ${busPort}`,
      // The test orders each failover, so nothing needs to time out.
      "cluster-replica-no-failover yes",
      "cluster-node-timeout 60000",
      "repl-ping-replica-period 1",
    ]);
    await node.call("CLUSTER", "SET-CONFIG-EPOCH", nodes.length + 1);
    if (slots) await node.call("CLUSTER", "ADDSLOTSRANGE", ...slots);
    for (const other of nodes) await other.call("CLUSTER", "MEET", "127.0.0.1", node.port, busPort);
    nodes.push(node);
  }
  const [primary, standby, ...others] = nodes;
  const primaryId = await primary.call("CLUSTER", "MYID");
  await until("the standby's primary", () => standby.call("CLUSTER", "REPLICATE", primaryId));
  const topology = new ClusterTopology(primary, standby, others);
  await topology.rejoin();
  return topology;
}
