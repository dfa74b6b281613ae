import { once } from "node:events";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { EXIT, Failure } from "../../terminal/failure.ts";
import { say } from "../../terminal/output.ts";
import { statePath, textOf } from "../state-files.ts";
import { launch } from "./launch.ts";
import { planFor, type Setting } from "./plan.ts";
import { type Plan, readPlan, serviceFile } from "./saved-plan.ts";

const POLL_MS = 50;
const STOP_MS = 30_000;

/** `flagged` holds the settings of the command line, by their variables. */
export async function startService(settings: Setting[], flagged: Record<string, string>, isDemo: boolean) {
  const [earlier, log] = [readPlan(), serviceFile("log")];
  const variables = Object.entries(process.env).filter(([name]) => name.startsWith("CCW_"));
  // Until ccw stop, a start without flags means the same service: with the defaults it might be an open one, on the same data.
  const kept = isDemo || Object.keys(flagged).length > 0 ? undefined : earlier;
  const given = { ...process.env, ...kept?.env, ...Object.fromEntries(variables), ...flagged };
  const { plan, env } = await planFor(settings, given, isDemo || kept?.args.includes("--demo") ? ["--demo"] : []);
  const runningPid = earlier && (await pidIfRunning(earlier));
  if (runningPid && hasSameSettings(plan, earlier)) return { url: earlier.url, pid: runningPid, log, wasRunning: true };
  if (runningPid) throw new Failure(`it is running at ${earlier.url} with other settings; run "ccw stop" first`);
  const missing = earlier?.unsaved.find((name) => given[name] === undefined);
  if (missing) throw new Failure(`it last ran with ${missing}; set that again, or run "ccw stop" first`, EXIT.usage);

  mkdirSync(statePath(), { recursive: true, mode: 0o700 });
  rmSync(serviceFile("pid"), { force: true });
  for (const kind of ["log", "starting"] as const) writeFileSync(serviceFile(kind), "", { mode: 0o600 });
  savePlan(plan);
  const child = launch(plan, env);
  while (textOf(serviceFile("pid")) === "") {
    if (child.exitCode !== null || child.signalCode !== null) {
      rmSync(serviceFile("starting"), { force: true });
      savePlan(earlier);
      const cause = /^ccw: (.+)$/m.exec(textOf(log))?.[1] ?? `the service did not start; see ${log}`;
      throw new Failure(cause, child.exitCode || EXIT.fault);
    }
    await sleep(POLL_MS);
  }
  child.unref();
  if (plan.unsaved.length > 0) {
    say(`nothing will start it again once it is gone, because ${plan.unsaved.join(" and ")} cannot be saved`);
  }
  return { url: plan.url, pid: child.pid, log, wasRunning: false };
}

/** Gives whether one was running. */
export async function stopService(): Promise<boolean> {
  const plan = readPlan();
  const pid = plan && (await pidIfRunning(plan));
  savePlan(undefined);
  const deadline = Date.now() + STOP_MS;
  while (pid && existsSync(serviceFile("pid"))) {
    if (Date.now() > deadline) throw new Failure(`the service, with pid ${pid}, has not stopped yet`, EXIT.unavailable);
    await sleep(POLL_MS);
  }
  return pid !== undefined;
}

function savePlan(plan: Plan | undefined): void {
  if (plan) writeFileAtomic.sync(serviceFile("json"), JSON.stringify(plan, null, 2), { mode: 0o600 });
  else rmSync(serviceFile("json"), { force: true });
}

/** The secrets of the one that runs need not be given again. */
function hasSameSettings(wanted: Plan, running: Plan): boolean {
  const [a, b] = [wanted, running].map(({ env, args }) => [
    Object.entries(env).filter(([name]) => name.startsWith("CCW_")),
    args.includes("--demo"),
  ]);
  return isDeepStrictEqual(a, b) && wanted.unsaved.every((name) => running.unsaved.includes(name));
}

/** After a reboot the id may be another process's, so the address must answer too. */
async function pidIfRunning({ url }: Plan): Promise<number | undefined> {
  const pid = Number(textOf(serviceFile("pid")));
  if (!(pid > 0)) return undefined;
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port || 80), hostname.replace(/[[\]]/g, ""));
  try {
    await once(socket, "connect");
    return process.kill(pid, 0) && pid;
  } catch {
    return undefined;
  } finally {
    socket.destroy();
  }
}
