import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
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
const [start, calls, briefing] = [...quickStart.matchAll(/^```\w*\n(.*?)\n```/gms)].map((block) => block[1]);

describeInstalling("the README's quick start", () => {
  it("leads from a fresh clone to the briefing that it shows", { timeout: INSTALL_LIMIT_MS }, async () => {
    const scratch = scratchFolder();
    onTestFinished(scratch.remove);
    await cloneWorkingTree(scratch.path);
    // The commands stay as written. The port is moved from outside, since 8080 may be someone else's.
    const port = await freePort();
    writeFileSync(join(scratch.path, ".curlrc"), `connect-to = "localhost:8080:localhost:${port}"\nnoproxy = "*"\n`);

    const env = { ...CLEAN_ENV, CCW_PORT: String(port) };
    const terminal = spawn("sh", ["-c", start], { cwd: join(scratch.path, "clone"), env, detached: true });
    onTestFinished(() => void (terminal.exitCode === null && process.kill(-terminal.pid, "SIGKILL")));
    let output = "";
    for (const stream of [terminal.stdout, terminal.stderr]) stream.on("data", (chunk) => (output += chunk));
    await until("the service", () => terminal.exitCode !== null || output.includes("listening on"), INSTALL_LIMIT_MS);
    expect(terminal.exitCode, output).toBeNull();

    expect(await run(scratch.path, ["sh", "-ec", calls], { CURL_HOME: scratch.path })).toContain(briefing);
  });
});
