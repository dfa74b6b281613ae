import { describe, expect, it } from "vitest";
import { contents, startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

describe("associations", () => {
  it("merges channels and tags, and shows them again", async () => {
    const s = await startApp();
    await s.associate("a", ["c", "c", " d "]);
    const { json } = await s.associate("a", ["d", "e"], ["role:x"]);
    expect(json).toEqual({
      agentId: "a",
      channelIds: ["c", "d", "e"],
      tagsByChannel: { d: ["role:x"], e: ["role:x"] },
      epoch: (await s.read("a")).epoch,
    });
    expect((await s.call("GET", "/associations/a")).json).toEqual(json);
    expect((await s.call("GET", "/associations/A")).json).toMatchObject({ status: 404, code: "not_associated" });
  });

  it.each([`team/${"a".repeat(150)}`, "🧾".repeat(256), "a?b#c%2F", "__proto__"])(
    "works with the id %s on every route",
    async (id) => {
      const s = await startApp();
      const segment = encodeURIComponent(id);
      await s.associate(id, [id, "other"]);
      await s.send(event(id, "x"));
      expect(contents(await s.read(id))).toEqual(["x"]);
      expect((await s.call("POST", `/channel-context/${segment}/briefing`)).json.shown).toEqual([1]);
      await s.call("DELETE", `/channels/${segment}`);
      expect((await s.call("GET", `/associations/${segment}`)).json.channelIds).toEqual(["other"]);
    },
  );

  it("removes the named channels, or all, also with a JSON content type and no body", async () => {
    const s = await startApp();
    const remove = (query: string) =>
      s.call("DELETE", `/associations/a${query}`, undefined, { "content-type": "application/json" });
    await s.associate("a", ["c", "d", "e", "f"]);
    await remove("?channelId=c");
    await remove("?channelId=d&channelId=e&channelId=unknown");
    expect((await s.call("GET", "/associations/a")).json.channelIds).toEqual(["f"]);
    expect([(await remove("")).status, (await remove("")).status]).toEqual([204, 204]);
    expect((await s.read("a")).agentHasAssociation).toBe(false);
  });

  it("grants nothing for sending, for a channel's name or for a prefix", async () => {
    const s = await startApp();
    await s.associate("finance-agent", ["case", "case/observe"]);
    await s.send(event("case/work", "x", { channelName: "case/observe" }));
    expect((await s.read("finance-agent")).messages).toEqual([]);
  });

  it("lists agents and channels a page at a time", async () => {
    const s = await startApp();
    for (const id of ["c", "a", "b"]) await s.associate(id, [`of-${id}`]);
    const first = (await s.call("GET", "/associations?limit=2")).json;
    expect(first).toMatchObject({ associations: [{ agentId: "a" }, { agentId: "b" }], total: 3 });
    expect((await s.call("GET", `/associations?after=${first.next}`)).json).toMatchObject({
      associations: [{ agentId: "c" }],
      next: null,
    });
    expect((await s.call("GET", "/channels?search=OF-B")).json.channels).toMatchObject([
      { channelId: "of-b", lastActivity: null, agentCount: 1 },
    ]);
  });
});

describe("windows and briefings", () => {
  it("gives an unknown agent the empty window, and echoes its cursor in the briefing", async () => {
    const s = await startApp();
    await s.send(event("c", "x"));
    expect(await s.read("nobody", "since=9&epoch=old")).toEqual({
      messages: [],
      lastEvictionWindowSeq: -1,
      lastExpiredWindowSeq: -1,
      lastWindowSeq: 0,
      currentWindowSeq: 0,
      agentHasAssociation: false,
      cursorReset: false,
      lastChannelActivity: "1970-01-01T00:00:00Z",
      epoch: expect.any(String),
    });
    const { json } = await s.call("POST", "/channel-context/nobody/briefing", { since: 9, epoch: "old" });
    expect(json).toEqual({ text: "", since: 9, epoch: "old", shown: [], omitted: 0 });
  });

  it("delivers all 8 messages to a cursor at 5 from before a restart", async () => {
    const [before, after] = [await startApp(), await startApp()];
    const { epoch } = (await before.associate("a", ["c"])).json;
    await after.associate("a", ["c"]);
    await after.send(Array(8).fill(event("c", "x")));
    expect(await after.read("a", `since=5&epoch=${epoch}`)).toMatchObject({
      cursorReset: true,
      messages: { length: 8 },
    });
    const { json } = await after.call("POST", "/channel-context/a/briefing", { since: 5, epoch });
    expect([json.shown.length, json.since]).toEqual([8, 8]);
    expect(json.text).toMatch(/^\[restart\]/m);
  });

  it("recaps the messages of a channel gained after the cursor had passed them", async () => {
    const s = await startApp();
    await s.associate("a", ["first"]);
    await s.send([event("later", "The budget is spent."), event("first", "x")]);
    const { since } = (await s.call("POST", "/channel-context/a/briefing")).json;
    await s.associate("a", ["later"]);
    expect((await s.call("POST", "/channel-context/a/briefing", { since })).json.text).toMatch(
      /^Earlier:[\s\S]*budget is spent/m,
    );
  });

  it("leaves the window as it was for the next reader", async () => {
    const s = await startApp();
    await s.associate("a", ["c"]);
    await s.send(event("c", "x"));
    const before = await s.read("a");
    await s.call("POST", "/channel-context/a/briefing");
    await s.read("a", "since=1");
    expect(await s.read("a")).toEqual(before);
  });

  it.each([
    ["text/plain", "text/plain"],
    ["text/plain, */*", "text/plain"],
    ["application/json;q=0.5, text/plain", "text/plain"],
    ["application/json, text/plain, */*", "application/json"],
    ["*/*", "application/json"],
  ])("answers Accept: %s with %s", async (accept, type) => {
    const s = await startApp();
    await s.associate("a", ["c"]);
    const { headers, text } = await s.call("POST", "/channel-context/a/briefing", {}, { accept });
    expect(headers["content-type"]).toBe(`${type}; charset=utf-8`);
    expect(text.startsWith("<channel-context>")).toBe(type === "text/plain");
  });
});

describe("bad requests", () => {
  const briefing = "/channel-context/a/briefing";
  const tooMany = (count: number) => Array.from({ length: count }, (_, i) => `x${i}`);

  it.each([
    ...["-1", "1.9", "true", "", "1e3", "0x1", "9007199254740992", "1&since=2"].map((v) => [
      "GET",
      `/channel-context/a?since=${v}`,
      undefined,
      "since",
    ]),
    ["GET", "/channel-context/a?limit=0", undefined, "limit"],
    ["GET", "/channel-context/a?limit=10001", undefined, "limit"],
    ["GET", "/channel-context/a?waitMs=60001", undefined, "waitMs"],
    ["GET", `/channel-context/${"a".repeat(257)}`, undefined, "agentId"],
    ["GET", "/channel-context/%20", undefined, "agentId"],
    ["GET", "/channels?page=2", undefined, "page"],
    ["POST", briefing, { since: "1" }, "since"],
    ["POST", briefing, { maxChars: 499 }, "maxChars"],
    ["POST", briefing, { recap: "false" }, "recap"],
    ["POST", briefing, { prompt: 7 }, "prompt"],
    ["POST", briefing, { max_chars: 900 }, "max_chars"],
    ["POST", "/associations", { agentId: "a", channelIds: [] }, "channelIds"],
    ["POST", "/associations", { agentId: "a", channelIds: "d" }, "channelIds"],
    ["POST", "/associations", { agentId: "a", channelIds: ["d", 7] }, "channelIds[1]"],
    ["POST", "/associations", { agentId: "a", channelIds: ["d", " "] }, "channelIds[1]"],
    ["POST", "/associations", { agentId: "a", channelIds: ["d"], tags: [null] }, "tags[0]"],
    ["POST", "/associations", { agentId: "a", channelIds: ["d"], tag: ["x"] }, "tag"],
    ["POST", "/associations", { agentId: "a", channelId: "d" }, "channelId"],
    ["POST", "/associations", { agentId: "a", channelIds: tooMany(1000) }, "channelIds"],
    ["POST", "/associations", { agentId: "a", channelIds: ["d"], tags: tooMany(101) }, "tags"],
    ["POST", "/associations", { channelIds: ["d"] }, "agentId"],
    ["DELETE", "/associations/a?channelIds=c", undefined, "channelIds"],
    ["DELETE", "/associations/a?channelId=", undefined, "channelId[0]"],
    ["DELETE", "/associations/a", { channelIds: ["other"] }, undefined],
    ["DELETE", "/channels/c?agentId=a", undefined, "agentId"],
    ["DELETE", "/channels/c", { agentId: "other" }, undefined],
    ["POST", "/associations", "[]", undefined],
    ["GET", "/channel-context/%zz", undefined, undefined],
  ])("%s %s with %j gets a 400 naming %s, and changes nothing", async (method, path, body, field) => {
    const s = await startApp();
    const before = (await s.associate("a", ["c"])).json;
    const { status, headers, json } = await s.call(method, path, body);
    expect([status, headers["content-type"], json.field]).toEqual([
      400,
      "application/problem+json; charset=utf-8",
      field,
    ]);
    expect(json.detail).toContain(field ?? "");
    expect((await s.call("GET", "/associations/a")).json).toEqual(before);
  });

  it("answers an unknown route with a problem", async () => {
    expect((await (await startApp()).call("PUT", "/messages", "x")).json).toMatchObject({
      status: 404,
      code: "not_found",
    });
  });

  it("answers its own failure with a 500 that gives nothing away, and goes on", async () => {
    const s = await startApp();
    s.store.tenant("default").append = () => Promise.reject(new Error("inner detail"));
    const { status, text } = await s.send(event("c", "x"));
    expect([status, text.includes("inner detail"), s.log().includes("inner detail")]).toEqual([500, false, true]);
    expect((await s.call("GET", "/healthz")).status).toBe(200);
  });
});

it.each([
  ["", "files[0] must not be empty"],
  ["x".repeat(1025), "files[0] must be at most 1024 characters"],
])("refuses a string of the wrong length by its length (%#)", async (path, detail) => {
  const s = await startApp();
  expect((await s.call("POST", "/channel-context/a/turns", { session: "main", files: [path] })).json.detail).toBe(
    detail,
  );
});
