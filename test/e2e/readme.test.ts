import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { ChannelClient } from "../../src/client/index.ts";
import {
  CHECKOUT,
  CLEAN_ENV,
  cloneWorkingTree,
  describeInstalling,
  INSTALL_LIMIT_MS,
  run,
} from "../support/clean-room.ts";
import { freePort, scratchFolder, until } from "../support/processes.ts";

const quickStart = readFileSync(join(CHECKOUT, "README.md"), "utf8").split(/^## /m)[1];
const blocks = [...quickStart.matchAll(/^```(\w*)\n(.*?)\n```/gms)];
const [start, ...calls] = blocks.filter(([, language]) => language === "sh").map((block) => block[2]);
const outputs = blocks.filter(([, language]) => language === "").map((block) => block[2]);

/** Runs a command that serves, as in a terminal of its own. Gives a function that presses Ctrl-C. */
async function openTerminal(cwd: string, command: string, port: number): Promise<() => Promise<unknown>> {
  const terminal = spawn("sh", ["-c", command], { cwd, env: { ...CLEAN_ENV, CCW_PORT: String(port) }, detached: true });
  let isOpen = true;
  const closed = once(terminal, "close").then(() => (isOpen = false));
  onTestFinished(() => void (isOpen && process.kill(-terminal.pid, "SIGKILL")));
  let output = "";
  for (const stream of [terminal.stdout, terminal.stderr]) stream.on("data", (chunk) => (output += chunk));
  await until("the service", () => !isOpen || output.includes("listening on"), INSTALL_LIMIT_MS);
  expect(isOpen, output).toBe(true);
  return () => {
    process.kill(-terminal.pid, "SIGINT");
    return closed;
  };
}

describeInstalling("the README's quick start", () => {
  it("leads from a fresh clone to what it shows, and keeps its data", { timeout: INSTALL_LIMIT_MS }, async () => {
    const scratch = scratchFolder();
    onTestFinished(scratch.remove);
    await cloneWorkingTree(scratch.path);
    const clone = join(scratch.path, "clone");
    // The commands stay as written. The port is moved from outside, since 8080 may be someone else's.
    const port = await freePort();
    const baseUrl = `http://127.0.0.1:${port}`;
    writeFileSync(join(scratch.path, ".curlrc"), `connect-to = "localhost:8080:localhost:${port}"\nnoproxy = "*"\n`);

    const interrupt = await openTerminal(clone, start, port);
    const printed = await run(clone, ["sh", "-ec", calls.join("\n")], { CURL_HOME: scratch.path, CCW_URL: baseUrl });
    expect(outputs).not.toEqual([]);
    for (const output of outputs) expect(printed).toContain(output);

    const client = new ChannelClient({ baseUrl, timeoutMs: 20_000 });
    const { channels } = await client.listChannels();
    expect(channels).not.toEqual([]);
    await interrupt();
    await openTerminal(clone, "npm start", port);
    expect((await client.listChannels()).channels).toEqual(channels);
    expect(await run(clone, ["git", "status", "--porcelain"])).toBe("");
  });
});
