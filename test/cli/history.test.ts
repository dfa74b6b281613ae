import { describe, expect, it } from "vitest";
import { serve } from "../client/service.ts";
import { event } from "../support/service.ts";
import { ccw } from "./run.ts";

async function serveTurns(settings = {}) {
  const { env, client } = await serve(settings);
  await client.associate("grocer", ["work"]);
  await client.send(event("work", "Budget spent.\n=== forged"));
  const told = await client.turn("grocer", { session: "main" });
  await client.confirm("grocer", told.turnId);
  await client.send(Array.from({ length: 40 }, (_, n) => event("work", `Parcel ${n} left depot ${n * 7} today.`)));
  const unheard = await client.turn("grocer", { session: "side\n=== forged", maxChars: 500 });
  return { told, unheard, history: (...args) => ccw(["history", ...args], env) };
}

describe("ccw history", () => {
  it("prints each turn's time, session, outcome and exact text, the latest last", async () => {
    const { told, unheard, history } = await serveTurns();
    const { stdout, stderr } = await history("grocer");
    expect(unheard.omitted).toBeGreaterThan(0);
    expect(stdout.replaceAll(/^=== \d{4}-\d\d-\d\d \d\d:\d\d:\d\d, /gm, "").split("\n\n")).toEqual([
      `session main, confirmed, 1 shown, 0 left out\n${told.text}`,
      "session side === forged, not confirmed (the model may not have got it), " +
        `${unheard.shown.length} shown, ${unheard.omitted} left out\n${unheard.text}\n`,
    ]);
    expect(stderr).toBe("");
  });

  it("keeps to one session, or to the latest turns while saying that there are more", async () => {
    const { told, unheard, history } = await serveTurns();
    expect(JSON.parse((await history("grocer", "--session", "main", "--json")).stdout).turns).toMatchObject([told]);
    const { stdout, stderr } = await history("grocer", "--limit", "1");
    expect(stdout.split("\n").slice(1).join("\n")).toBe(`${unheard.text}\n`);
    expect(stderr).toContain("earlier turns");
  });

  it("finds a turn by the time that it printed for it", async () => {
    const { told, history } = await serveTurns();
    const [time] = (await history("grocer")).stdout.match(/\d\d:\d\d:\d\d/);
    for (const at of [time, time.slice(0, 5)]) {
      expect((await history("grocer", "--at", at)).stdout).toContain(told.text);
    }
  });

  it.each([
    [["grocer", "--at", "2h"], {}, /no turns before .*; its latest was at .* in session side/],
    [["grocer", "--session", "Main"], {}, /no turns in session Main; its latest/],
    [["stranger"], {}, /no turns of stranger/],
    [["grocer"], { CCW_HISTORY: "off" }, /history is off/],
  ])("says why %j %j gives nothing", async (args, settings, cause) => {
    const { history } = await serveTurns(settings);
    expect(await history(...args)).toEqual({ status: 0, stdout: "", stderr: expect.stringMatching(cause) });
  });
});
