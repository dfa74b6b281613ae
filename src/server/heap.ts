import { setFlagsFromString } from "node:v8";

/**
 * V8's defaults would make CCW_MAX_BYTES a poor guide to the memory that the process needs: the heap would grow to four
 * times what is live, and on Node 24 the nursery past 100 MiB.
 */
export function tuneHeap(): void {
  setFlagsFromString("--heap-growing-percent=40 --semi-space-growth-factor=1");
}
