import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { MiB } from "../../src/protocol/limits.ts";

/** The sizes, in MiB, of a tuned process that keeps replacing `liveMiB` of arrays. */
function sizesWhileChurning({ maxBytes, liveMiB }) {
  const program = `
    import { setImmediate } from "node:timers/promises";
    import { getHeapSpaceStatistics } from "node:v8";
    import { tuneHeap } from "${new URL("../../dist/server/heap.js", import.meta.url)}";

    tuneHeap(${maxBytes});
    const sizes = [];
    const live = [];
    for (let step = 0; step < ${32 * 8 * liveMiB}; step++) {
      const spaces = Object.fromEntries(getHeapSpaceStatistics().map((space) => [space.space_name, space]));
      const nursery = spaces.new_space.space_used_size + spaces.new_space.space_available_size;
      sizes.push({ nursery: nursery / ${MiB}, old: spaces.old_space.space_used_size / ${MiB} });
      live[step % ${32 * liveMiB}] = new Array(4096).fill(step);
      await setImmediate();
    }
    console.log(JSON.stringify(sizes));
  `;
  const flags = ["--min-semi-space-size=1", "--input-type=module"];
  return JSON.parse(
    execFileSync(process.execPath, [...flags, "-e", program], { encoding: "utf8", maxBuffer: 4 * MiB }),
  );
}

const largest = (sizes, space) => Math.round(Math.max(...sizes.map((size) => size[space])));

it("lets a nursery as small as an idle spell leaves it grow to 8 MiB, and no further", () => {
  const sizes = sizesWhileChurning({ maxBytes: 256 * MiB, liveMiB: 16 });
  expect(sizes[0].nursery).toBeLessThan(4);
  expect(largest(sizes, "nursery")).toBe(8);
});

it("keeps a heap that is large for its bound closer to what is live than a small one", () => {
  const meanSizeWithin = (maxBytes) => {
    const sizes = sizesWhileChurning({ maxBytes, liveMiB: 64 });
    return sizes.reduce((sum, { old }) => sum + old, 0) / sizes.length;
  };
  expect(meanSizeWithin(64 * MiB) / meanSizeWithin(1024 * MiB)).toBeLessThan(0.95);
});
