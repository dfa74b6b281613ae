import { afterAll, beforeAll } from "vitest";
import { ValkeyServer } from "../../support/valkey.ts";
import type { OpenStore } from "../handle.ts";
import { inspectionSuite } from "../inspection-suite.ts";
import { modelSuite } from "../model-suite.ts";
import { storeSuite } from "../store-suite.ts";
import { describeWithValkey, openStore } from "./harness.ts";

describeWithValkey("the Valkey store", (program) => {
  let server: ValkeyServer;
  beforeAll(async () => {
    server = await (await ValkeyServer.create(program)).start();
  });
  afterAll(() => server.dispose());

  const open: OpenStore = async (options, isRestart) => {
    if (!isRestart) await server.call("FLUSHALL");
    return openStore(server.url, options);
  };
  storeSuite(open);
  inspectionSuite(open);
  modelSuite(open, 100, undefined);
});
