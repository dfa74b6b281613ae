import { afterAll, beforeAll } from "vitest";
import { Windows } from "../../../src/window/windows.ts";
import type { OpenStore } from "../handle.ts";
import { modelSuite } from "../model-suite.ts";
import { storeSuite } from "../store-suite.ts";
import { describeWithValkey, openStore } from "./harness.ts";
import { startCluster, startSentinel, type Topology } from "./topologies.ts";

for (const [name, start] of Object.entries({ Sentinel: startSentinel, "a Cluster": startCluster })) {
  describeWithValkey(`the engine on ${name} whose primary was killed`, (program) => {
    let topology: Topology;
    beforeAll(async () => {
      topology = await start(program);
      await topology.killPrimary();
    });
    afterAll(() => topology.dispose());
    const open: OpenStore = async (options, isRestart) => {
      if (!isRestart) await Promise.all(topology.primaries().map((primary) => primary.call("FLUSHALL")));
      return new Windows(await openStore(topology.url, { beatMs: 500 }), options);
    };
    storeSuite(open);
    modelSuite(open, 20, undefined);
  });
}
