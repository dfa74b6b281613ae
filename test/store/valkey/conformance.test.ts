import { inspectionSuite } from "../inspection-suite.ts";
import { modelSuite } from "../model-suite.ts";
import { storeSuite } from "../store-suite.ts";
import { describeOnValkey } from "./harness.ts";

describeOnValkey("the Valkey store", (open) => {
  storeSuite(open);
  inspectionSuite(open);
  modelSuite(open, 100, undefined);
});
