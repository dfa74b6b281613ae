import { spawn } from "node:child_process";
import { existsSync, openSync } from "node:fs";
import { Pool } from "undici";
import { expect, it, onTestFinished } from "vitest";
import { end, freePort, until } from "../support/processes.ts";
import { describeNeeding } from "../support/programs.ts";
import { CCW, KEEP_NOTHING } from "../support/service.ts";

async function serveInto(output: "pipe" | number) {
  const env = { ...KEEP_NOTHING, CCW_PORT: String(await freePort()), CCW_LOG_LEVEL: "debug" };
  const child = spawn(process.execPath, [CCW, "serve"], { env, stdio: ["ignore", output, "inherit"] });
  const pool = new Pool(`http://127.0.0.1:${env.CCW_PORT}`, { connections: 2, pipelining: 100 });
  onTestFinished(() => end(child).then(() => pool.destroy()));
  const get = async (path: string) => (await pool.request({ method: "GET", path, blocking: false })).body.text();
  await until("the service", () => get("/healthz"));
  return { child, get };
}

it("drops and counts log lines that nobody reads, and still exits on SIGTERM", async () => {
  const { child, get } = await serveInto("pipe");
  await until("a dropped line", async () => {
    await Promise.all(Array.from({ length: 1000 }, () => get("/healthz")));
    return /^ccw_log_lines_dropped_total [1-9]/m.test(await get("/metrics"));
  });
  await end(child, "SIGTERM");
  expect(child.exitCode).toBe(0);
});

describeNeeding(existsSync("/dev/full"), "/dev/full", "with its log on a full disk", () => {
  it("serves and exits", async () => {
    const { child, get } = await serveInto(openSync("/dev/full", "w"));
    expect(await get("/readyz")).toContain("ok");
    await end(child, "SIGTERM");
    expect(child.exitCode).toBe(0);
  });
});
