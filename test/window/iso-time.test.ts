import fc from "fast-check";
import { expect, it } from "vitest";
import { isoTime } from "../../src/window/iso-time.ts";

it("writes any time as Date does, on the same day as the last or on another", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), fc.nat(86_400_000), (ms, later) => {
      for (const time of [ms, ms + later]) expect(isoTime(time)).toBe(new Date(time).toISOString());
    }),
    { seed: 3, numRuns: 2000 },
  );
});
