import { describe, expect, it } from "vitest";
import { standIn } from "../../cli/ccw.ts";
import { loadPlugin, partsOf } from "./plugin.ts";

/** A reply in the Java original's form: no epoch or expiry mark, and times in nanoseconds. */
function javaWindow(contents, rest = {}) {
  const receivedAt = new Date().toISOString().replace("Z", "456789Z");
  return {
    messages: contents.map((content, index) => ({
      windowSeq: index + 1,
      channelId: "6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10",
      channelName: "household/work",
      messageType: "STATUS",
      senderId: "finance-agent",
      correlationId: null,
      content,
      receivedAt,
    })),
    lastEvictionWindowSeq: -1,
    lastWindowSeq: contents.length,
    currentWindowSeq: contents.length,
    agentHasAssociation: true,
    lastChannelActivity: receivedAt,
    ...rest,
  };
}

/** Answers each request with the next reply: a window, or a function that misbehaves. */
async function replaying(replies, config = {}, hooks?) {
  const baseUrl = await standIn((_, response) => {
    const reply = replies.shift();
    if (typeof reply === "function") reply(response);
    else response.end(JSON.stringify(reply));
  });
  return loadPlugin({ baseUrl, ...config }, hooks);
}

describe("a turn goes on, with one warning and its cursor kept, when the service", () => {
  it.each([
    ["never answers", () => {}],
    ["stalls halfway through the body", (response) => response.write('{"messages":[')],
    ["drops the connection", (response) => response.destroy()],
    ["answers 500", (response) => response.writeHead(500).end(JSON.stringify({ code: "x", detail: "a\n\u001b[2Jb" }))],
    ["redirects", (response) => response.writeHead(302, { location: "/login" }).end()],
    ["answers with a web page", (response) => response.end("<html>")],
    ["answers null", null],
    ["answers an empty object", {}],
    ["gives a cursor that is no number", javaWindow(["one"], { lastWindowSeq: "9" })],
    ["gives content that is no text", javaWindow([{ text: "one" }])],
  ])("%s", async (_, fault) => {
    const { turn, logs } = await replaying([javaWindow(["one"]), fault, javaWindow(["one", "two"])], {
      timeoutMs: 2000,
    });
    await turn();
    expect(await turn()).toBeUndefined();
    expect(logs.warn).toEqual([expect.stringMatching(/^channel-context: no briefing for grocer\P{Cc}*$/u)]);
    expect(partsOf(await turn())).toEqual({ notices: [], earlier: ["one"], fresh: ["two"] });
  });
});

describe("when the host has its own deadline", () => {
  it("stops waiting before the host does", async () => {
    const { turn, logs } = await replaying([() => {}], {}, { allowConversationAccess: true, timeoutMs: 100 });
    expect(await turn()).toBeUndefined();
    expect(logs.warn).toEqual([expect.stringContaining("did not answer in 80 ms")]);
  });

  it("keeps the cursor if the host gave up first", async () => {
    const { turn } = await replaying([javaWindow(["one"]), javaWindow(["one"])], { mode: "delta" });
    const assertActive = () => {
      throw new Error("no longer awaited");
    };
    expect(await turn({ hookInvocation: { assertActive } })).toBeUndefined();
    expect(partsOf(await turn()).fresh).toEqual(["one"]);
  });
});

describe("against the Java original", () => {
  it("reads null content and nanosecond times", async () => {
    const { turn, logs } = await replaying([javaWindow([null, "two"])]);
    expect(partsOf(await turn()).fresh).toEqual([expect.any(String), "two"]);
    expect(logs.warn).toEqual([]);
  });

  it("takes a counter below the cursor for a restart", async () => {
    const { turn } = await replaying([javaWindow(["one", "two"]), javaWindow(["anew"])]);
    await turn();
    expect(partsOf(await turn())).toEqual({ notices: ["restart"], earlier: [], fresh: ["anew"] });
  });

  it("gives the overflow notice once although lastWindowSeq lags behind the mark", async () => {
    const lagging = javaWindow([], { lastEvictionWindowSeq: 4, currentWindowSeq: 4 });
    const { turn } = await replaying([lagging, lagging]);
    expect(partsOf(await turn()).notices).toEqual(["overflow"]);
    expect(partsOf(await turn()).notices).toEqual(["idle"]);
  });
});

describe("when the store was restored to an earlier state and written past the cursor", () => {
  it("says so, and gives the messages that took the old numbers", async () => {
    const before = javaWindow(["kept", "lost"], { epoch: "first" });
    const { turn } = await replaying([before, javaWindow(["kept", "rewritten", "added"], { epoch: "second" })]);
    await turn();
    expect(partsOf(await turn())).toMatchObject({ notices: ["restart"], fresh: ["kept", "rewritten", "added"] });
  });
});
