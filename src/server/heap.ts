import { setFlagsFromString } from "node:v8";

export function tuneHeap(): void {
  // V8's defaults would make CCW_MAX_BYTES a poor guide to the memory that the process needs: the heap would grow to four
  // times what is live, and on Node 24 the nursery past 100 MiB. A nursery that V8 has shrunk while idle then stays small,
  // and only Node's command line can prevent that: see the start script.
  setFlagsFromString("--heap-growing-percent=40 --semi-space-growth-factor=1");
  // With the nursery at its limit, V8 would take a briefing's objects for long-lived, and leave them to full collections.
  setFlagsFromString("--no-allocation-site-pretenuring");
}
