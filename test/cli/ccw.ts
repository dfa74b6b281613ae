import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { end, scratchFolder, until } from "../support/processes.ts";
import { CCW } from "../support/service.ts";

type Env = Record<string, string>;

/** Starts the built command with no variables but `env`, so a real `openclaw` on PATH is never touched. */
export function startCcw(args: string[], env: Env = {}) {
  const child = spawn(process.execPath, [CCW, ...args], { env: { PATH: "/nonexistent", ...env } });
  onTestFinished(() => end(child));
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  child.stdin.on("error", () => {});
  return {
    child,
    output,
    ended: once(child, "close").then(([status]) => ({ status, ...output })),
    printed: (text: string) => until(`"${text}"`, () => (output.stdout + output.stderr).includes(text)),
  };
}

export function ccw(args: string[], env: Env = {}, input: string | Buffer = "") {
  const { child, ended } = startCcw(args, env);
  child.stdin.end(input);
  return ended;
}

/** A path in a folder that lasts for the current test. */
export function scratchFile(name: string, content?: string | Buffer): string {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const path = join(folder.path, name);
  if (content !== undefined) writeFileSync(path, content, { mode: 0o755 });
  return path;
}

/** A server for the replies that the real service will not give on demand. Gives its URL. */
export async function standIn(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
