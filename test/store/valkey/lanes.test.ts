import { expect, it } from "vitest";
import { Lanes, limitsFor, Outage } from "../../../src/store/valkey/lanes.ts";
import { times } from "../handle.ts";

it("fails a lane's whole queue with its first failure, and leaves other lanes and later tasks alone", async () => {
  const lanes = new Lanes(limitsFor("replica"));
  const timeouts: (() => void)[] = [];
  const hang = () => new Promise((_, reject) => timeouts.push(() => reject(new Outage())));
  const reads = Promise.allSettled(times(50, () => lanes.run("read", hang)));
  expect(await lanes.run("write", async () => "written")).toBe("written");
  for (const timeOut of timeouts) timeOut();
  expect((await reads).every((read) => read.reason instanceof Outage)).toBe(true);
  expect(timeouts).toHaveLength(8);
  expect(await lanes.run("read", async () => "read")).toBe("read");
});
