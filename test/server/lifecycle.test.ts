import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { until } from "../support/processes.ts";
import { serve } from "../support/serve.ts";
import { CCW, event, KEEP_NOTHING } from "../support/service.ts";

it("answers waiting readers on SIGTERM, and exits with 0 though a sender has stalled", async () => {
  const service = await serve();
  await service.client.associate("a", ["c"]);
  const waiting = service.client.getContext("a", { waitMs: 60_000 });
  const stalled = connect(service.port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => void stalled.destroy());
  stalled.write("POST /messages HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\nExpect: 100-continue\r\n\r\n");
  await once(stalled, "data");
  await until("the reader", async () => /^ccw_waiting_readers 1$/m.test(await service.client.metrics()));
  await service.stop("SIGTERM");
  expect([service.child.exitCode, (await waiting).messages]).toEqual([0, []]);
}, 25_000);

it("logs JSON, with no line for a successful request", async () => {
  const service = await serve();
  await service.client.send(event("c", "x"));
  await service.client.send(event("", "x")).catch(() => {});
  await service.stop("SIGTERM");
  const lines = await until(
    "the last line",
    () => service.output().includes("stopping") && service.output().trim().split("\n"),
  );
  expect(lines.map((line) => JSON.parse(line).msg)).toEqual([
    `listening on ${service.url}`,
    expect.stringContaining("a restart forgets"),
    "refused",
    "stopping",
  ]);
});

it("stops with one line that names a bad setting", async () => {
  await expect(serve({ CCW_TTL: "30" })).rejects.toThrow(
    /exited with [1-9]: [^\n]*CCW_TTL must be a duration[^\n]*\n$/,
  );
});

it("stops with one line when its port is taken", async () => {
  const { port } = await serve();
  const second = spawnSync(process.execPath, [CCW, "serve", "--port", String(port)], {
    encoding: "utf8",
    env: KEEP_NOTHING,
  });
  expect(second.status).toBeGreaterThan(0);
  expect(second.stdout + second.stderr).toMatch(new RegExp(`^[^\\n]*port ${port} is in use[^\\n]*\\n$`));
});
