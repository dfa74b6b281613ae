import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { MiB } from "../../src/protocol/limits.ts";

/** The sizes, in MiB, of a tuned process that keeps replacing `liveMiB` of arrays. */
function sizesWhileChurning({ maxBytes, liveMiB, outsideMiB = 0 }) {
  const program = `
    import { setImmediate } from "node:timers/promises";
    import { getHeapSpaceStatistics } from "node:v8";
    import { tuneHeap } from "${new URL("../../dist/server/heap.js", import.meta.url)}";

    globalThis.outside = new Uint8Array(${outsideMiB * MiB});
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

it.each([
  { boundMiB: 64, nurseryMiB: 8 },
  { boundMiB: 256, nurseryMiB: 16 },
])("lets a shrunken nursery grow to $nurseryMiB MiB at a bound of $boundMiB, and no further", (sizing) => {
  const sizes = sizesWhileChurning({ maxBytes: sizing.boundMiB * MiB, liveMiB: 16 });
  expect(sizes[0].nursery).toBeLessThan(4);
  expect(largest(sizes, "nursery")).toBe(sizing.nurseryMiB);
});

it("keeps the heap closer to what is live once it, or what lies outside it, is large for the bound", () => {
  const meanSize = (load) => {
    const sizes = sizesWhileChurning({ liveMiB: 64, ...load });
    return sizes.reduce((sum, { old }) => sum + old, 0) / sizes.length;
  };
  const roomy = meanSize({ maxBytes: 512 * MiB });
  expect(meanSize({ maxBytes: 64 * MiB }) / roomy).toBeLessThan(0.95);
  expect(meanSize({ maxBytes: 512 * MiB, outsideMiB: 256 }) / roomy).toBeLessThan(0.95);
});
