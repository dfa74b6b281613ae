// Floods a service on each store, and fails if its memory or the data folder passes what is promised.
// Usage: npm run bench:memory [-- --default-bound] [SCENARIO...]. Needs Linux and valkey-server.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { MiB } from "../../src/protocol/limits.ts";
import { launchService, type RunningService } from "../../test/support/service.ts";
import { newDataDir, startValkey, stopAll } from "../speed/machine.ts";
import { printTable, whole } from "../table.ts";
import { BOUND, IS_DEFAULT_BOUND, SCENARIOS, type Scenario } from "./scenarios.ts";

/** Node 24 peaks higher than Node 20, most of all with large bodies. */
const MEMORY_CEILING = 2 * BOUND + (process.version.startsWith("v20.") ? 150 : 200) * MiB;
const FOLDER_CEILING = 3 * BOUND;

function peakResident({ child }: RunningService): number {
  return 1024 * Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]);
}

const sizeOf = (folder: string) =>
  readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

/** The folder is sized while the service runs, so that the database's log counts too. */
async function measure({ run }: Scenario, env: Record<string, string> = {}) {
  const service = await launchService({ CCW_MAX_BYTES: String(BOUND), CCW_LOG_LEVEL: "error", ...env });
  try {
    await run(service);
    return { peak: peakResident(service), folder: env.CCW_DATA_DIR ? sizeOf(env.CCW_DATA_DIR) : 0 };
  } finally {
    await service.stop();
  }
}

async function measureOnValkey(scenario: Scenario) {
  const [, settings] = await startValkey();
  return measure(scenario, settings);
}

const rows: string[][] = [];
const names = process.argv.slice(2).filter((name) => !name.startsWith("--"));
for (const name of names.length > 0 ? names : Object.keys(SCENARIOS)) {
  const scenario = SCENARIOS[name];
  if (!scenario) throw new Error(`no scenario "${name}"; choose from ${Object.keys(SCENARIOS).join(", ")}`);
  const [without, kept] = await Promise.all([measure(scenario), measure(scenario, { CCW_DATA_DIR: newDataDir() })]);
  // A replica has no ceiling to check, and would take most of a long run's time.
  const replica = IS_DEFAULT_BOUND ? undefined : await measureOnValkey(scenario);
  await stopAll();
  const peaks = [without, kept, replica].map((side) => (side ? whole(side.peak / MiB) : ""));
  rows.push([scenario.traffic, ...peaks, (kept.folder / BOUND).toFixed(1)]);
  const ceiling = MEMORY_CEILING + (scenario.extraBytes ?? 0);
  if (Math.max(without.peak, kept.peak) >= ceiling || kept.folder > FOLDER_CEILING) process.exitCode = 1;
}
printTable(
  `Resident memory on Node ${process.version}, with a bound of ${BOUND / MiB} MiB and a ceiling of ${MEMORY_CEILING / MiB} MiB`,
  ["Traffic", "Peak on memory, MiB", "With a data folder", "A replica on Valkey", "The folder, × bound"],
  rows,
);
