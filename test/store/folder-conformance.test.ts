import { describe } from "vitest";
import { newFolder, openFolder } from "./folder.ts";
import type { OpenStore } from "./handle.ts";
import { modelSuite } from "./model-suite.ts";
import { storeSuite } from "./store-suite.ts";

describe("the engine on a data folder", () => {
  let path = "";
  const open: OpenStore = (options, isRestart) => {
    if (!isRestart) path = newFolder();
    return openFolder(path, options);
  };
  storeSuite(open);
  modelSuite(open, 100, "gap");
});
