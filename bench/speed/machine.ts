import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { findProgram, scratchFolder } from "../../test/support/processes.ts";
import { launchService, type RunningService } from "../../test/support/service.ts";
import { VALKEY_PROGRAMS, ValkeyServer } from "../../test/support/valkey.ts";

export const SERVER_CORE = "0";
export const LOAD_CORE = "1";
export const BOTH_CORES = `${SERVER_CORE},${LOAD_CORE}`;

const folder = scratchFolder();
process.on("exit", folder.remove);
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
function pin(pid: number | undefined, core: string): void {
  execFileSync("taskset", ["-a", "-p", "-c", core, String(pid)]);
}

/** Starts servers with this process on their core, which they inherit, as they would a container's one CPU. */
export async function onServerCore<T>(start: () => Promise<T>, cores = SERVER_CORE): Promise<T> {
  pin(process.pid, cores);
  try {
    return await start();
  } finally {
    pin(process.pid, LOAD_CORE);
  }
}

/** The built service as users run it: logging, metrics and all validation on. */
export async function startOurs(env: Record<string, string> = {}, cores = SERVER_CORE): Promise<RunningService> {
  const service = await onServerCore(() => launchService(env), cores);
  stopLater(() => service.stop());
  return service;
}

export const newDataDir = () => join(mkdtempSync(join(SCRATCH, "service-")), "data");

/** Gives a running Valkey, and the settings of a service on it. */
export async function startValkey(): Promise<[ValkeyServer, Record<string, string>]> {
  const server = await ValkeyServer.create(requireProgram("install Valkey or Redis 7+", ...VALKEY_PROGRAMS));
  stopLater(() => server.dispose());
  await server.start();
  // The other stores keep a history by default.
  return [server, { CCW_STORE: server.url, CCW_HISTORY: "24h" }];
}

export async function startOnValkey(env: Record<string, string> = {}): Promise<[RunningService, ValkeyServer]> {
  const [server, settings] = await onServerCore(startValkey);
  return [await startOurs({ ...settings, ...env }), server];
}

export async function startOnEachStore() {
  const [valkey, server] = await startOnValkey();
  const services = { memory: await startOurs(), folder: await startOurs({ CCW_DATA_DIR: newDataDir() }), valkey };
  return { services, server };
}

/** Adds up fields of Valkey's INFO. */
export async function infoSum(server: ValkeyServer, ...fields: string[]): Promise<number> {
  const info = await server.call("INFO");
  return fields.reduce((sum, field) => sum + Number(new RegExp(`^${field}:(\\S+)`, "m").exec(info)?.[1]), 0);
}

export async function metricOf(service: RunningService, name: string): Promise<number> {
  const line = (await service.client.metrics()).split("\n").find((text) => text.startsWith(`${name} `));
  return Number(line?.slice(name.length));
}
