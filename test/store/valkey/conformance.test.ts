import { inspectionSuite } from "../inspection-suite.ts";
import { modelSuite } from "../model-suite.ts";
import { storeSuite } from "../store-suite.ts";
import { describeOnValkey } from "./harness.ts";

describeOnValkey("the engine on Valkey", (open) => {
  storeSuite(open);
  inspectionSuite(open);
  modelSuite(open, 50, undefined);
});
