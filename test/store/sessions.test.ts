import { expect, it, onTestFinished } from "vitest";
import { LIMITS } from "../../src/protocol/limits.ts";
import { NO_STORE } from "../../src/store/unshared.ts";
import { Windows } from "../../src/window/windows.ts";
import { BOUNDS, handle, NOON, times } from "./handle.ts";

const HOUR = 3_600_000;

async function start(options = {}) {
  const time = { now: NOON };
  const windows = new Windows(NO_STORE, {
    ...BOUNDS,
    clock: () => time.now,
    limits: { sessionsPerAgent: 6 },
    ...options,
  });
  onTestFinished(() => windows.close());
  const s = handle(windows.tenant("t"));
  for (const agentId of ["a", "b"]) await s.associate(agentId, ["c"], ["can:post"]);
  return { ...s, time, names: () => s.sessions("a") };
}

it("keeps a long session through scheduled runs that each take more turns than it has", async () => {
  const s = await start();
  await s.turn("a");
  s.time.now += 2 * HOUR;
  await s.turn("a");
  for (const session of times(40, (i) => `cron-${Math.floor(i / 4)}`)) await s.turn("a", { session });
  expect(await s.names()).toContain("main");
});

it.each([
  ["over a holiday", {}, 300 * HOUR],
  ["at the byte bound", { maxBytes: 50_000, limits: {} }, 0],
])("keeps a long session through many short ones %s", async (_, options, pause) => {
  const s = await start(options);
  for (const _ of [0, 1, 2]) await s.turn("a");
  s.time.now += pause;
  for (const session of times(40, String)) await s.turn("a", { session });
  const names = await s.names();
  expect([names.includes("main"), names.includes("0")]).toEqual([true, false]);
});

it("lets new sessions take the places of long ones that were abandoned", async () => {
  const s = await start();
  for (const _ of [0, 1]) {
    s.time.now += 100 * HOUR;
    for (const session of times(6, (i) => `old-${i}`)) await s.turn("a", { session });
  }
  s.time.now += 200 * HOUR;
  for (const session of ["main", "main", ...times(20, String)]) await s.turn("a", { session });
  expect((await s.names()).filter((name) => !/^\d/.test(name))).toEqual(["main", "old-5"]);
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

it("takes no file for recent that a wrong clock dated ahead", async () => {
  const s = await start();
  s.time.now += 1000 * HOUR;
  await s.turn("a", { files: ["a.ts"] });
  s.time.now = NOON;
  expect((await s.turn("b", { files: ["a.ts"] })).text).not.toContain("[overlap]");
});

it("counts a first turn as activity, although it has nothing to say", async () => {
  const s = await start();
  s.time.now += 48 * HOUR;
  expect((await s.turn("a", { quiet: true })).text).toBe("");
  expect((await s.turn("b", { tools: true })).text).toContain("a (active just now)");
});
