import assert from "node:assert/strict";
import { MiB } from "../../src/protocol/limits.ts";
import { printTable, whole } from "../table.ts";
import { spread } from "./compare.ts";
import { metricOf, newDataDir, startOurs } from "./machine.ts";
import { qhorusEvent, range } from "./traffic.ts";

const CHANNELS = 3000;
const RESTARTS = 3;

export async function folderStart(): Promise<void> {
  const env = { CCW_DATA_DIR: newDataDir() };
  let service = await startOurs(env);
  let sent = 0;
  while (!((await metricOf(service, 'ccw_evictions_total{cause="bytes"}')) > 0)) {
    await service.client.send(range(1000).map(() => qhorusEvent(sent++ % CHANNELS)));
  }
  const held = await metricOf(service, "ccw_bytes_held");

  const seconds: number[] = [];
  for (const _ of range(RESTARTS)) {
    await service.stop("SIGKILL");
    const started = performance.now();
    service = await startOurs(env);
    await service.client.ready();
    seconds.push((performance.now() - started) / 1000);
    assert.equal(await metricOf(service, "ccw_bytes_held"), held);
  }
  printTable(
    "Starting on a full data folder, after kill -9",
    ["Window, MiB", "Messages", "Seconds until ready"],
    [[whole(held / MiB), `about ${whole(sent)}`, spread(seconds, (value) => value.toFixed(1))]],
  );
}
