import { expect, it, onTestFinished } from "vitest";
import { LIMITS } from "../../src/protocol/limits.ts";
import { NO_STORE } from "../../src/store/unshared.ts";
import { Windows } from "../../src/window/windows.ts";
import { BOUNDS, handle, NOON, times } from "./handle.ts";

const HOUR = 3_600_000;

async function start() {
  const time = { now: NOON };
  const windows = new Windows(NO_STORE, { ...BOUNDS, clock: () => time.now, limits: { sessionsPerAgent: 6 } });
  onTestFinished(() => windows.close());
  const s = handle(windows.tenant("t"));
  for (const agentId of ["a", "b"]) await s.associate(agentId, ["c"], ["can:post"]);
  return { ...s, time, names: async () => (await s.window.turns.sessions("a")).map(({ name }) => name) };
}

it("keeps a long session through scheduled runs that each take more turns than it has", async () => {
  const s = await start();
  await s.turn("a");
  s.time.now += 2 * HOUR;
  await s.turn("a");
  for (const session of times(40, (i) => `cron-${Math.floor(i / 4)}`)) await s.turn("a", { session });
  expect(await s.names()).toContain("main");
});

it("lets new sessions take the places of long ones that were abandoned", async () => {
  const s = await start();
  for (const _ of [0, 1]) {
    s.time.now += 100 * HOUR;
    for (const session of times(6, (i) => `old-${i}`)) await s.turn("a", { session });
  }
  s.time.now += 200 * HOUR;
  for (const session of ["main", "main", ...times(20, String)]) await s.turn("a", { session });
  expect((await s.names()).filter((name) => !/^\d/.test(name))).toEqual(["main"]);
});

it("keeps an agent's newest changed files for two hours, each under one spelling", async () => {
  const s = await start();
  const known = async () => (await s.window.view("b", { withMembers: true })).channels[0].members[0].files;
  await s.turn("a", { files: times(LIMITS.filesPerAgent, (i) => `src/${i}.ts`) });
  s.time.now += HOUR;
  await s.turn("a", { files: [".\\src\\5.ts", "cafe\u0301.md"] });
  const paths = (await known()).map(({ path }) => path);
  expect([paths.length, paths[0], ...paths.slice(-2)]).toEqual([200, "src/1.ts", "src/5.ts", "caf\u00e9.md"]);
  s.time.now += HOUR;
  expect(await known()).toHaveLength(2);
});
