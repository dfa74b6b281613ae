import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { MiB } from "../../src/protocol/limits.ts";

// V8 doubles a nursery each time that as many bytes as it holds have survived in it.
const FILL_AND_MEASURE = `
  import { setImmediate } from "node:timers/promises";
  import { getHeapSpaceStatistics } from "node:v8";
  import { tuneHeap } from "${new URL("../../dist/server/heap.js", import.meta.url)}";

  tuneHeap();
  const sizes = [];
  const survivors = [];
  for (let step = 0; step < 4000; step++) {
    const nursery = getHeapSpaceStatistics().find((space) => space.space_name === "new_space");
    sizes.push(nursery.space_used_size + nursery.space_available_size);
    survivors[step % 500] = new Array(4000).fill(step);
    await setImmediate();
  }
  console.log(JSON.stringify([sizes[0], Math.max(...sizes)]));
`;

it("lets a nursery as small as an idle spell leaves it grow to 8 MiB, and no further", () => {
  const flags = ["--min-semi-space-size=1", "--input-type=module"];
  const output = execFileSync(process.execPath, [...flags, "-e", FILL_AND_MEASURE], { encoding: "utf8" });
  const [first, largest] = JSON.parse(output).map((bytes) => Math.round(bytes / MiB));
  expect(first).toBeLessThan(4);
  expect(largest).toBe(8);
});
