import { describe, expect, it } from "vitest";
import { standIn } from "../../cli/ccw.ts";
import { event } from "../../support/service.ts";
import { AGENT, loadPlugin } from "./fake-gateway.ts";
import { answering, serveAgent, start, TURNS } from "./service.ts";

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

/** A service with only the window route, which gives these replies in turn. */
async function replaying(replies, settings = {}) {
  const queries: string[] = [];
  const baseUrl = await standIn((request, response) => {
    if (request.method !== "GET") return response.writeHead(405).end();
    queries.push(request.url ?? "");
    response.end(JSON.stringify(replies.shift()));
  });
  return { queries, ...loadPlugin({ baseUrl, ...settings }) };
}

describe("local mode", () => {
  it("sends the service nothing but reads of the window", async () => {
    const { service, turn } = await start(["one"], { local: true });
    await turn({}, { prompt: "A private matter" });
    expect(service.requests).toEqual([{ path: `/channel-context/${AGENT}?since=0&limit=10000`, body: "" }]);
  });

  it.each([404, 405])("takes over at a %i, sends no prompt, and ends when the route appears", async (status) => {
    const { service, parts, logs } = await start(["one"]);
    service.spoil(TURNS, answering(status), 2);
    expect((await parts({}, { prompt: "first" })).fresh).toEqual(["one"]);
    expect((await parts({}, { prompt: "second" })).fresh).toEqual([]);
    await service.post("two");
    expect((await parts({}, { prompt: "third" })).fresh).toContain("two");
    expect(service.sent(TURNS).flatMap(({ prompt }) => prompt ?? [])).toEqual(["third"]);
    expect(service.sent(/confirm$/)).toHaveLength(1);
    expect(logs.warn).toEqual([]);
  });

  it("claims no restart when it is switched off", async () => {
    const { service, turn } = await start(["one"], { local: true });
    await turn();
    expect((await loadPlugin({ baseUrl: service.url }).parts()).notices).toEqual([]);
  });

  it("with delta, tells of a restart at once, with all that came since", async () => {
    const { service, turn, parts } = await start(["a", "b"], { local: true, mode: "delta" });
    await turn();
    await service.restart("one", "two", "three");
    expect(await parts()).toEqual({ notices: ["restart"], earlier: [], fresh: ["one", "two", "three"] });
  });

  it("keeps the main session through many scheduled runs", async () => {
    const { parts } = await start(["one"], { local: true });
    await parts();
    for (let n = 0; n < 70; n++) await parts({ sessionKey: `cron:${n}` });
    expect((await parts()).fresh).toEqual([]);
  });

  it("takes none of the gateway's own agents for a person", async () => {
    const service = await serveAgent([]);
    const senders = ["finance", "instance:finance", "maria"];
    await service.app.send(
      senders.map((senderId) => event("work", `From ${senderId}.`, { senderId, actorType: "HUMAN" })),
    );
    const { turn } = loadPlugin(
      { baseUrl: service.url, local: true },
      { config: { agents: { entries: { finance: {} } } } },
    );
    expect((await turn()).match(/^\S+(?= \(human\))/gm)).toEqual(["maria"]);
  });

  it("gives a shared chat nothing", async () => {
    const { service, turn } = await start(["one"], { local: true, shareChats: ["telegram:-5"] });
    expect(await turn({ sessionKey: `agent:${AGENT}:telegram:group:-5` })).toBeUndefined();
    expect(service.requests).toEqual([]);
  });

  it.each([
    ["still holds", false, { notices: ["gap"], fresh: ["two"] }],
    ["is reset", true, { notices: ["restart"], fresh: ["one", "two"] }],
  ])("asks about its cursor when the epoch changes, and hears that it %s", async (_, cursorReset, expected) => {
    const after = javaWindow(["one", "two"], { epoch: "second" });
    const { parts, queries } = await replaying([
      javaWindow(["one"], { epoch: "first" }),
      after,
      { ...after, cursorReset },
    ]);
    await parts();
    expect(await parts()).toMatchObject(expected);
    expect(queries.at(-1)).toContain("since=1&epoch=first");
  });

  it("quotes each window as it is now, whatever an earlier one had under the same numbers", async () => {
    const first = javaWindow(["one", "two"]);
    const [one, two] = first.messages;
    const changes = [[one, { ...two, content: "other" }], [one, { ...two, target: AGENT }], [one, two], [one]];
    const { turn } = await replaying([first, ...changes.map((messages) => ({ ...first, messages }))]);
    const texts: string[] = [];
    for (let n = 0; n <= changes.length; n++) texts.push(JSON.stringify(await turn({ sessionKey: `cron:${n}` })));
    const holding = (words: string) => texts.map((text) => text.includes(words));
    expect(holding("> two")).toEqual([true, false, true, true, false]);
    expect(holding("> other")).toEqual([false, true, false, false, false]);
    expect(holding("STATUS to you")).toEqual([false, false, true, false, false]);
  });
});

describe("against the Java original", () => {
  it("reads null content and nanosecond times", async () => {
    const { parts, logs } = await replaying([javaWindow([null, "two"])]);
    expect((await parts()).fresh).toEqual([expect.any(String), "two"]);
    expect(logs.warn).toEqual([]);
  });

  it("takes a counter below the cursor for a restart", async () => {
    const { parts } = await replaying([javaWindow(["one", "two"]), javaWindow(["anew"])]);
    await parts();
    expect(await parts()).toEqual({ notices: ["restart"], earlier: [], fresh: ["anew"] });
  });

  it("does not pass a message that the counter covered before the reply did", async () => {
    const { parts } = await replaying([javaWindow(["one"], { currentWindowSeq: 2 }), javaWindow(["one", "two"])]);
    await parts();
    expect((await parts()).fresh).toEqual(["two"]);
  });

  it("gives the overflow notice once although lastWindowSeq lags behind the mark", async () => {
    const lagging = javaWindow([], { lastEvictionWindowSeq: 4, currentWindowSeq: 4 });
    const { parts } = await replaying([lagging, lagging]);
    expect((await parts()).notices).toEqual(["overflow"]);
    expect((await parts()).notices).toEqual(["idle"]);
  });
});
