// Starts what is measured, and reads what it uses.
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fetchModel } from "../../src/meaning/download.ts";
import { findProgram, scratchFolder, until } from "../../test/support/processes.ts";
import { launchService, type RunningService } from "../../test/support/service.ts";
import { VALKEY_PROGRAMS, ValkeyServer } from "../../test/support/valkey.ts";

type Env = Record<string, string>;

const folder = scratchFolder();
process.on("exit", folder.remove);
export const SCRATCH = folder.path;

const stops: (() => Promise<unknown>)[] = [];

export async function stopAll(): Promise<void> {
  for (const stop of stops.splice(0).reverse()) await stop();
}

export const newDataDir = () => join(mkdtempSync(join(SCRATCH, "service-")), "data");

/** The built service, with a new data folder and no model unless `env` says otherwise. */
export async function startOurs(env: Env = {}): Promise<RunningService> {
  const service = await launchService({ CCW_MODEL: "off", CCW_DATA_DIR: newDataDir(), ...env });
  stops.push(() => service.stop());
  return service;
}

export async function startWithModel(env: Env = {}): Promise<RunningService> {
  const service = await startOurs({ CCW_MODEL: dirname((await fetchModel()).tokenizer), ...env });
  await until("the model", () => metricOf(service, "ccw_model_up"));
  return service;
}

/** Gives the settings of a service on a new Valkey, and that one's process id. */
export async function startValkey(): Promise<{ env: Env; pid: number }> {
  const program = findProgram(...VALKEY_PROGRAMS);
  if (!program) throw new Error("valkey-server is not on PATH");
  const server = await ValkeyServer.create(program);
  stops.push(() => server.dispose());
  await server.start();
  const pid = Number(/process_id:(\d+)/.exec(await server.call("INFO", "server"))?.[1]);
  return { env: { CCW_STORE: server.url, CCW_DATA_DIR: "off" }, pid };
}

export async function metricOf(service: RunningService, name: string): Promise<number> {
  const line = (await service.client.metrics()).split("\n").find((text) => text.startsWith(`${name} `));
  return Number(line?.slice(name.length));
}

/** Of all its threads. */
function cpuMsOf(pid: number | undefined): number {
  const threads = readdirSync(`/proc/${pid}/task`).map((id) => readFileSync(`/proc/${pid}/task/${id}/schedstat`));
  return threads.reduce((sum, times) => sum + Number.parseInt(`${times}`, 10) / 1e6, 0);
}

/** The CPU time that these processes spend during `work`. */
export async function cpuMsDuring(pids: (number | undefined)[], work: () => Promise<unknown>): Promise<number> {
  const spent = () => pids.reduce((sum: number, pid) => sum + cpuMsOf(pid), 0);
  const before = spent();
  await work();
  return spent() - before;
}

export function residentMiB({ child }: RunningService): { now: number; peak: number } {
  const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
  const field = (name: string) => Number(new RegExp(`${name}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
  return { now: field("VmRSS"), peak: field("VmHWM") };
}
