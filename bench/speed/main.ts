// Usage: npm run bench [-- SECTION...]. Needs Linux, two cores, wrk, nginx with Nchan, and Valkey.
import { cpus } from "node:os";
import { postsBesidePeers, readsBesidePeers, spreadBesideBare } from "./beside-peers.ts";
import { growth } from "./growth.ts";
import { latencyUnderLoad, pluginTurn } from "./latency.ts";
import { requireProgram, stopAll } from "./machine.ts";
import { valkeyAtLimits, valkeyBesideMemory } from "./valkey.ts";

const SECTIONS: Record<string, () => Promise<void>> = {
  reads: readsBesidePeers,
  posts: postsBesidePeers,
  spread: spreadBesideBare,
  growth,
  latency: latencyUnderLoad,
  plugin: pluginTurn,
  valkey: valkeyBesideMemory,
  "valkey-limits": valkeyAtLimits,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of names) {
  try {
    requireProgram("install it with your package manager", "wrk");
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
