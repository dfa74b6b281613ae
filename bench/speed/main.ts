// Usage: npm run bench [-- SECTION...]. Needs Linux, two cores, wrk and Valkey.
import { cpus } from "node:os";
import { folderStart } from "./folder.ts";
import { growth } from "./growth.ts";
import { hook } from "./hook.ts";
import { requireProgram, stopAll } from "./machine.ts";
import { plugin } from "./plugin.ts";
import { requests } from "./requests.ts";
import { turns } from "./turns.ts";
import { valkeyAtLimits } from "./valkey.ts";

const SECTIONS: Record<string, () => Promise<void>> = {
  turns,
  plugin,
  hook,
  growth,
  requests,
  folder: folderStart,
  valkey: valkeyAtLimits,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of names) {
  try {
    requireProgram("install util-linux", "taskset");
    const section = SECTIONS[name];
    if (!section) throw new Error(`no such section; choose from ${Object.keys(SECTIONS).join(", ")}`);
    await section();
  } catch (error) {
    console.error(`\n${name}: ${(error as Error).message}`);
    process.exitCode = 1;
  } finally {
    await stopAll();
  }
}
