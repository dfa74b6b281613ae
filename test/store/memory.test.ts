import { describe } from "vitest";
import { NO_STORE } from "../../src/store/unshared.ts";
import { Windows } from "../../src/window/windows.ts";
import type { OpenStore } from "./handle.ts";
import { inspectionSuite } from "./inspection-suite.ts";
import { modelSuite } from "./model-suite.ts";
import { storeSuite } from "./store-suite.ts";

const open: OpenStore = async (options) => new Windows(NO_STORE, options);

describe("the engine without a store", () => {
  storeSuite(open);
  inspectionSuite(open);
  modelSuite(open, 100, "restart");
});
