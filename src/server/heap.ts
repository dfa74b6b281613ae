import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { MiB } from "../protocol/limits.ts";

/** It grows by doubling, so it ends at 8 MiB. */
const NURSERY_GROWS_BELOW = 6 * MiB;

export function tuneHeap(): void {
  // V8's defaults would make CCW_MAX_BYTES a poor guide to the memory that the process needs: the heap would grow to four
  // times what is live, and on Node 24 the nursery past 100 MiB.
  setFlagsFromString("--heap-growing-percent=40");
  limitNursery();
  // V8 shrinks the nursery in an idle spell, and a small one makes each turn dearer.
  new PerformanceObserver(limitNursery).observe({ type: "gc" });
  // With the nursery at its limit, V8 would take a briefing's objects for long-lived, and leave them to full collections.
  setFlagsFromString("--no-allocation-site-pretenuring");
}

function limitNursery(): void {
  const nursery = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space");
  const mayGrow = nursery && nursery.space_used_size + nursery.space_available_size < NURSERY_GROWS_BELOW;
  setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1}`);
}
