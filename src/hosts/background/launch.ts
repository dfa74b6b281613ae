// The service that `ccw start` runs. It lives as long as its plan is on disk, so no process is ever ended by a saved id.
import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync, rmSync, statSync, watchFile, writeFileSync } from "node:fs";
import { statePath } from "../state-files.ts";
import { type Plan, readPlan, runsAt, serviceFile } from "./saved-plan.ts";

/** How long a start may take before callers stop waiting for it, and before it is tried again. */
const START_MS = { awaited: 10_000, retried: 60_000 };
const WATCH_MS = 250;

export function launch({ id, node, args }: Plan, env: NodeJS.ProcessEnv): ChildProcess {
  const log = openSync(serviceFile("log"), "a", 0o600);
  const child = spawn(node, args, {
    cwd: statePath(),
    env: { ...env, CCW_START_ID: id },
    stdio: ["ignore", log, log],
    detached: true,
    windowsHide: true,
  });
  closeSync(log);
  return child;
}

/** For a caller whom `url` refused. Starts the service if it is the one of `ccw start`, and says whether to try again soon. */
export function reviveService(url: string): boolean {
  const plan = readPlan();
  if (!plan || plan.unsaved.length > 0 || !runsAt(plan, url)) return false;
  const marker = serviceFile("starting");
  const startedMs = statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const ageMs = Math.abs(Date.now() - startedMs);
  if (ageMs < START_MS.retried) return ageMs < START_MS.awaited;
  try {
    // Should two callers get here at once, the second service finds the port taken and ends.
    writeFileSync(marker, "");
    const child = launch(plan, plan.env).on("error", () => {});
    child.unref();
    if (child.pid === undefined) rmSync(marker);
    return child.pid !== undefined;
  } catch {
    return false;
  }
}

/** Run by the service once it listens. */
export function followPlan(id: string): void {
  writeFileSync(serviceFile("pid"), String(process.pid));
  rmSync(serviceFile("starting"), { force: true });
  process.on("exit", () => rmSync(serviceFile("pid"), { force: true }));
  const stopIfWithdrawn = () => readPlan()?.id === id || process.emit("SIGTERM", "SIGTERM");
  watchFile(serviceFile("json"), { interval: WATCH_MS, persistent: false }, stopIfWithdrawn);
  stopIfWithdrawn();
}
