import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { MiB } from "../protocol/limits.ts";

/** It grows by doubling, so it ends at 8 MiB. */
const NURSERY_GROWS_BELOW = 6 * MiB;
/** By how much the heap may outgrow what is live. One that can double within `maxBytes` is spared most full collections. */
const GROWTH_PERCENT = { small: 100, large: 40 };

/**
 * V8's defaults would make CCW_MAX_BYTES a poor guide to the memory that the process needs: the heap would grow to four
 * times what is live, and on Node 24 the nursery past 100 MiB.
 */
export function tuneHeap(maxBytes: number): void {
  limitGrowth(maxBytes);
  // Sizes change with each collection. V8 also shrinks the nursery in an idle spell, and a small one makes each turn dearer.
  new PerformanceObserver(() => limitGrowth(maxBytes)).observe({ type: "gc" });
  // With the nursery at its limit, V8 would take a briefing's objects for long-lived, and leave them to full collections.
  setFlagsFromString("--no-allocation-site-pretenuring");
}

function limitGrowth(maxBytes: number): void {
  const spaces = getHeapSpaceStatistics();
  const nursery = spaces.find(({ space_name }) => space_name === "new_space");
  const mayGrow = nursery && nursery.space_used_size + nursery.space_available_size < NURSERY_GROWS_BELOW;
  const isSmall = 2 * spaces.reduce((bytes, space) => bytes + space.space_used_size, 0) < maxBytes;
  const percent = isSmall ? GROWTH_PERCENT.small : GROWTH_PERCENT.large;
  setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1} --heap-growing-percent=${percent}`);
}
