// Floods a service, with and without a data folder, and fails if its memory or the folder passes what is promised.
// Usage: npm run bench:memory [-- SCENARIO...]. Needs Linux.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { MiB } from "../../src/protocol/limits.ts";
import { scratchFolder } from "../../test/support/processes.ts";
import { launchService, type RunningService } from "../../test/support/service.ts";
import { printTable, whole } from "../table.ts";
import { BOUND, SCENARIOS } from "./scenarios.ts";

/** Node 24 peaks higher than Node 20, most of all with large bodies. */
const MEMORY_CEILING = 2 * BOUND + (process.version.startsWith("v20.") ? 150 : 200) * MiB;
const FOLDER_CEILING = 3 * BOUND;

function peakResident({ child }: RunningService): number {
  return 1024 * Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]);
}

const sizeOf = (folder: string) =>
  readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

async function measure(run: (service: RunningService) => Promise<void>, withFolder: boolean) {
  const folder = scratchFolder();
  const env = { CCW_MAX_BYTES: String(BOUND), CCW_LOG_LEVEL: "error" };
  const service = await launchService(withFolder ? { ...env, CCW_DATA_DIR: folder.path } : env);
  try {
    await run(service);
    // While it runs, so that the database's log counts too.
    return { peak: peakResident(service), folder: sizeOf(folder.path) };
  } finally {
    await service.stop();
    folder.remove();
  }
}

const rows: string[][] = [];
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENARIOS)) {
  const scenario = SCENARIOS[name];
  if (!scenario) throw new Error(`no scenario "${name}"; choose from ${Object.keys(SCENARIOS).join(", ")}`);
  const [without, kept] = await Promise.all([measure(scenario.run, false), measure(scenario.run, true)]);
  rows.push([scenario.traffic, whole(without.peak / MiB), whole(kept.peak / MiB), (kept.folder / BOUND).toFixed(1)]);
  const ceiling = MEMORY_CEILING + (scenario.extraBytes ?? 0);
  if (Math.max(without.peak, kept.peak) >= ceiling || kept.folder > FOLDER_CEILING) process.exitCode = 1;
}
printTable(
  `Resident memory on Node ${process.version}, with a bound of ${BOUND / MiB} MiB and a ceiling of ${MEMORY_CEILING / MiB} MiB`,
  ["Traffic", "Peak, MiB", "Peak with a data folder, MiB", "The folder, × bound"],
  rows,
);
