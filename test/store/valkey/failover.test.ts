import { afterAll, beforeAll, vi } from "vitest";
import { keyOf } from "../../../src/store/valkey/keys.ts";
import type { RecordStore, TenantRecords } from "../../../src/window/records.ts";
import { Windows } from "../../../src/window/windows.ts";
import { until } from "../../support/processes.ts";
import { replicaSuite } from "../model-suite.ts";
import { storeSuite } from "../store-suite.ts";
import { describeWithValkey, openStore } from "./harness.ts";
import { startCluster, startSentinel, type Topology } from "./topologies.ts";

// Each time that the model's store goes back is a real failover.
vi.setConfig({ testTimeout: 240_000 });

for (const [name, start] of Object.entries({ Sentinel: startSentinel, "a Cluster": startCluster })) {
  describeWithValkey(`the engine on ${name} whose primary is killed`, (program) => {
    let topology: Topology;
    beforeAll(async () => {
      topology = await start(program);
    });
    afterAll(() => topology.dispose());

    const inUse = new Map<RecordStore, TenantRecords>();
    const empty = () => Promise.all(topology.shards.map((shard) => shard.call("FLUSHALL")));

    async function connect(): Promise<RecordStore> {
      const store = await openStore(topology.url, { beatMs: 500 });
      return {
        isShared: true,
        tenant: (tenant) => inUse.set(store, store.tenant(tenant)).get(store),
        close: () => store.close().then(() => void inUse.delete(store)),
      };
    }

    async function snapshot() {
      await topology.cutOffStandby();
      return async () => {
        await topology.killPrimary();
        await topology.revive();
        for (const records of inUse.values())
          await until("a replica", () => records.get("counter", "0").then(() => true));
      };
    }

    const dropStream = () => topology.primary.call("DEL", keyOf("t", "changes"));
    replicaSuite({ empty, connect, dropStream, snapshot }, 8);
    storeSuite(async (options, isRestart) => {
      if (!isRestart) await empty();
      return new Windows(await connect(), options);
    });
  });
}
