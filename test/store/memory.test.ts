import { describe, expect, it } from "vitest";
import { NO_JOURNAL } from "../../src/store/memory/journal.ts";
import { MemoryStore } from "../../src/store/memory/memory-store.ts";
import { Registry } from "../../src/store/memory/registry.ts";
import type { OpenStore } from "./handle.ts";
import { inspectionSuite } from "./inspection-suite.ts";
import { modelSuite } from "./model-suite.ts";
import { storeSuite } from "./store-suite.ts";

const open: OpenStore = async (options) => new MemoryStore(options);

describe("the memory store", () => {
  storeSuite(open);
  inspectionSuite(open);
  modelSuite(open, 200, "restart");

  it("hands out frozen snapshots that a later change does not touch", () => {
    const registry = new Registry({ retain() {}, release() {} }, {}, NO_JOURNAL);
    registry.grant("a", ["c"], ["role:x"]);
    const before = registry.agents.get("a");
    registry.grant("a", ["c", "d"], ["role:y"]);
    expect(before.grants).toEqual([{ channelId: "c", tags: ["role:x"] }]);
    expect(
      [before, before.grants, before.grants[0], before.grants[0].tags, before.channelIds].every(Object.isFrozen),
    ).toBe(true);
  });
});
