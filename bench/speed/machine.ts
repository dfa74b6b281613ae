import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { findProgram, scratchFolder } from "../../test/support/processes.ts";
import { launchService, type RunningService } from "../../test/support/service.ts";

export const SERVER_CORE = "0";
export const LOAD_CORE = "1";

const folder = scratchFolder();
process.on("exit", folder.remove);
// Under root, nginx's worker runs as another user.
chmodSync(folder.path, 0o755);
export const SCRATCH = folder.path;

const stops: (() => Promise<unknown>)[] = [];

export function stopLater(stop: () => Promise<unknown>): void {
  stops.push(stop);
}

export async function stopAll(): Promise<void> {
  for (const stop of stops.splice(0).reverse()) await stop();
}

export function requireProgram(advice: string, ...names: string[]): string {
  const path = findProgram(...names);
  if (!path) throw new Error(`${names[0]} is not on PATH: ${advice}`);
  return path;
}

/** Pins every thread, so the collector's helpers share the core too. */
export function pin(pid: number | undefined, core: string): void {
  execFileSync("taskset", ["-a", "-p", "-c", core, String(pid)]);
}

/** Starts servers with this process on their core, which they inherit, as they would a container's one CPU. */
export async function onServerCore<T>(start: () => Promise<T>): Promise<T> {
  pin(process.pid, SERVER_CORE);
  try {
    return await start();
  } finally {
    pin(process.pid, LOAD_CORE);
  }
}

/** The built service as users run it: logging, metrics and all validation on. */
export async function startOurs(env: Record<string, string> = {}): Promise<RunningService> {
  const service = await onServerCore(() => launchService(env));
  stopLater(() => service.stop());
  return service;
}

export async function metricOf(service: RunningService, name: string): Promise<number> {
  const line = (await service.client.metrics()).split("\n").find((text) => text.startsWith(`${name} `));
  return Number(line?.slice(name.length));
}
