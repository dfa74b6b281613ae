import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from "node:v8";
import { MiB } from "../protocol/limits.ts";

/** A larger nursery is collected less often, but only a large bound has room for it within the promised ceiling. */
const NURSERY = { small: 8 * MiB, large: 16 * MiB, largeFromBound: 256 * MiB };
/** By how much the heap may outgrow what is live. A process that can double within `maxBytes` is spared most full collections. */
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
  // V8 would collect the nursery early, in the hope of an idle moment.
  setFlagsFromString("--no-minor-gc-task");
}

function limitGrowth(maxBytes: number): void {
  const nursery = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space");
  const nurseryLimit = maxBytes < NURSERY.largeFromBound ? NURSERY.small : NURSERY.large;
  // It grows by doubling.
  const mayGrow = nursery && nursery.space_used_size + nursery.space_available_size < 0.75 * nurseryLimit;
  // Messages and replies lie outside the heap, and spent ones also wait for a collection.
  const { used_heap_size, external_memory } = getHeapStatistics();
  const percent = 2 * (used_heap_size + external_memory) < maxBytes ? GROWTH_PERCENT.small : GROWTH_PERCENT.large;
  setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1} --heap-growing-percent=${percent}`);
}
