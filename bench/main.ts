// Usage: npm run bench [-- SECTION...]. Needs Linux, a build, valkey-server and the model.
import { cpus } from "node:os";
import { floods } from "./memory/floods.ts";
import { backlog } from "./speed/backlog.ts";
import { hook } from "./speed/hook.ts";
import { stopAll } from "./speed/machine.ts";
import { meaning } from "./speed/meaning.ts";
import { replicas } from "./speed/replicas.ts";
import { start } from "./speed/start.ts";
import { turns } from "./speed/turns.ts";
import { waking } from "./speed/waking.ts";

const SECTIONS: Record<string, () => Promise<void>> = {
  turns,
  meaning,
  backlog,
  waking,
  hook,
  replicas,
  start,
  floods,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of names) {
  try {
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
