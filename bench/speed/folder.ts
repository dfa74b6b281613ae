import assert from "node:assert/strict";
import { MiB } from "../../src/protocol/limits.ts";
import { printTable, whole } from "../table.ts";
import { alternate, spread } from "./compare.ts";
import { BOTH_CORES, metricOf, newDataDir, SERVER_CORE, startOurs } from "./machine.ts";
import { qhorusEvent, range } from "./traffic.ts";

const CHANNELS = 3000;

export async function folderStart(): Promise<void> {
  const env = { CCW_DATA_DIR: newDataDir() };
  let service = await startOurs(env);
  let sent = 0;
  while (!((await metricOf(service, 'ccw_evictions_total{cause="bytes"}')) > 0)) {
    await service.client.send(range(1000).map(() => qhorusEvent(sent++ % CHANNELS)));
  }
  const held = await metricOf(service, "ccw_bytes_held");

  const seconds = await alternate([BOTH_CORES, SERVER_CORE], async (cores) => {
    await service.stop("SIGKILL");
    const started = performance.now();
    service = await startOurs(env, cores);
    await service.client.ready();
    const elapsed = (performance.now() - started) / 1000;
    assert.equal(await metricOf(service, "ccw_bytes_held"), held);
    return elapsed;
  });
  const times = [seconds[BOTH_CORES], seconds[SERVER_CORE]].map((each) => spread(each, (value) => value.toFixed(1)));
  printTable(
    "Starting on a full data folder, after kill -9",
    ["Window, MiB", "Messages", "Seconds until ready", "The same on one core"],
    [[whole(held / MiB), `about ${whole(sent)}`, ...times]],
  );
}
