import { describe, expect, it, vi } from "vitest";
import { Refusal } from "../../src/protocol/problem.ts";
import { startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

const TURNS = "/channel-context/a/turns";

async function team(options = {}) {
  const s = await startApp(options);
  await s.associate("a", ["c"]);
  await s.send(event("c", "No fish."));
  return { ...s, turn: async (request = {}) => (await s.call("POST", TURNS, { session: "main", ...request })).json };
}

describe("the turn routes", () => {
  it.each([
    ["session", { session: undefined }],
    ["session", { session: " " }],
    ["session", { session: "x".repeat(257) }],
    ["sessionId", { session: undefined, sessionId: "x" }],
    ["after", { after: 7 }],
    ["maxChars", { maxChars: 10 }],
    ["fresh", { fresh: "yes" }],
    ["channelIds", { channelIds: "c" }],
    ["channelIds", { channelIds: Array(1001).fill("c") }],
    ["channelIds[1]", { channelIds: ["c", ""] }],
  ])("name %s when they refuse it", async (field, request) => {
    expect(await (await team()).turn(request)).toMatchObject({ status: 400, code: "invalid_field", field });
  });

  it("count turns given and confirmed, each once", async () => {
    const s = await team();
    const [first] = [await s.turn(), await s.turn(), await s.turn({ channelIds: [] })];
    for (const _ of [1, 2]) expect((await s.call("POST", `${TURNS}/${first.turnId}/confirm`)).status).toBe(204);
    expect((await s.call("POST", `${TURNS}/nonsense/confirm`)).json).toMatchObject({ status: 404, field: "turnId" });
    const counts = ["given", "confirmed", "empty"].map((outcome) => s.metric(`ccw_turns_total{outcome="${outcome}"}`));
    expect(await Promise.all(counts)).toEqual([2, 1, 1]);
  });

  it("page the history, and take a time as a shell or a browser sends it", async () => {
    let now = Date.parse("2026-12-25T10:00:00Z");
    const s = await team({ clock: () => now });
    const ids = [];
    for (const session of ["main", " main ", "side"]) {
      ids.unshift((await s.turn({ session, prompt: "pineapple" })).turnId);
      now += 60_000;
    }
    const page = async (query: string) => (await s.call("GET", `${TURNS}?${query}`)).json;
    const idsOf = async (query: string) => (await page(query)).turns.map(({ turnId }) => turnId);
    expect(await idsOf(`limit=2&before=${(await page("limit=1")).next}`)).toEqual(ids.slice(1));
    expect(await idsOf("session=main")).toEqual(ids.slice(1));
    for (const time of ["2026-12-25T10:00:30Z", "2026-12-25T11:00:30+01:00", "2026-12-25T11:00:30%2B01:00"]) {
      expect(await idsOf(`before=${time}`)).toEqual(ids.slice(2));
    }
    expect(await page("before=yesterday")).toMatchObject({ status: 400, field: "before" });
    expect(
      JSON.stringify([
        await page(""),
        await s.store.tenant("default").rounds.read(({ sessions }) => [...sessions.rows()]),
        s.log(),
      ]),
    ).not.toContain("pineapple");
  });

  it("give the text without an id while the store takes no writes, and still act on `fresh`", async () => {
    const s = await team();
    await s.call("POST", `${TURNS}/${(await s.turn()).turnId}/confirm`);
    vi.spyOn(s.store.tenant("default").turns, "save").mockRejectedValueOnce(new Refusal("store_unavailable", "full"));
    expect(await s.turn({ fresh: true })).toMatchObject({ turnId: null, shown: [1] });
    expect(await s.turn({ recap: false })).toMatchObject({ shown: [1] });
    expect(await s.metric('ccw_turns_total{outcome="unrecorded"}')).toBe(1);
  });
});

describe("pins and replacements at ingest", () => {
  const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();

  it.each([
    [{ pinnedUntil: "soon" }],
    [{ pinnedUntil: inDays(-1) }],
    [{ pinnedUntil: inDays(91) }],
    [{ pinnedUntil: true }],
    [{ pinned_until: inDays(1) }],
    [{ pinUntil: inDays(1) }],
    [{ replaces: "1" }],
    [{ replaces: 0 }],
    [{ replaces: 99 }],
    [{ Replaces: 1 }],
  ])("cost a warning with its place, never the message, for %j", async (fields) => {
    const s = await team();
    const { json } = await s.send([event("c", null, { messageType: "EVENT" }), event("c", "kept", fields)]);
    expect(json).toMatchObject({
      accepted: 1,
      warnings: [expect.stringContaining(`index 1, line 1: ${Object.keys(fields)[0]} `)],
    });
    const message = (await s.read("a")).messages[1];
    expect([message.content, message.pinnedUntil, message.replaces]).toEqual(["kept", undefined, undefined]);
  });
});

it("gives a turn that names more files than are kept, and keeps the last", async () => {
  const s = await startApp();
  for (const agentId of ["a", "b"]) await s.associate(agentId, ["team"], ["can:post"]);
  const turn = (agentId, files) => s.call("POST", `/channel-context/${agentId}/turns`, { session: "main", files });
  await turn(
    "a",
    Array.from({ length: 250 }, (_, i) => `f${i}.ts`),
  );
  const { text } = (await turn("b", ["f49.ts", "f50.ts"])).json;
  expect(text.match(/f\d+\.ts/g)).toEqual(["f50.ts"]);
});
