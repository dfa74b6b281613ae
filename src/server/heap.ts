// V8's defaults would make CCW_MAX_BYTES a poor guide to the memory that the process needs.
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MiB } from "../protocol/limits.ts";

const LOOSE_BUFFER_BYTES = 6 * MiB;

export function tuneHeap(): void {
  // Otherwise the heap grows to four times what is live, and on Node 24 the nursery past 100 MiB.
  setFlagsFromString("--heap-growing-percent=40 --semi-space-growth-factor=1");
  // So small a nursery is cleared faster without helper threads, above all on one core.
  setFlagsFromString("--no-parallel-scavenge");
}

/**
 * V8 lets 64 MiB of dead buffers pile up before it looks for them. Gives a function to call while the window is full,
 * which collects sooner. A larger heap makes a longer pause, so it then waits for more.
 */
export function createBufferCollector(): () => void {
  setFlagsFromString("--expose-gc");
  const collect: () => void = runInNewContext("gc");
  let lowest = Infinity;
  let isDue = false;
  const check = () => {
    isDue = false;
    const { external_memory: buffers, used_heap_size: heap } = getHeapStatistics();
    lowest = Math.min(lowest, buffers);
    if (buffers - lowest < Math.max(LOOSE_BUFFER_BYTES, heap / 6)) return;
    collect();
    lowest = getHeapStatistics().external_memory;
  };
  return () => {
    if (!isDue) setImmediate(check);
    isDue = true;
  };
}
