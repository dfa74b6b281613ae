import { keyOf } from "../../../src/store/valkey/keys.ts";
import { inspectionSuite } from "../inspection-suite.ts";
import { modelSuite, replicaSuite } from "../model-suite.ts";
import { storeSuite } from "../store-suite.ts";
import { describeOnValkey, openStore } from "./harness.ts";
import { dump, restore } from "./snapshot.ts";

describeOnValkey("the engine on Valkey", (open, server) => {
  storeSuite(open);
  inspectionSuite(open);
  modelSuite(open, 50, undefined);
  replicaSuite(
    {
      empty: () => server().call("FLUSHALL"),
      connect: () => openStore(server().url, { beatMs: 500 }),
      dropStream: () => server().call("DEL", keyOf("t", "changes")),
      snapshot: () => dump(server()).then((keys) => () => restore(server(), keys)),
    },
    30,
  );
});
