import { randomUUID } from "node:crypto";
import { describe, expect, it } from "vitest";
import { until } from "../../support/processes.ts";
import { event } from "../../support/service.ts";
import { AGENT, loadPlugin, MAIN } from "./fake-gateway.ts";
import { answering, serveAgent } from "./service.ts";

const WAKES = /\/wake$/;
const CHANNEL_SESSION = `agent:${AGENT}:ccw:work`;
const inChat = (chatId) => ({ channel: "telegram", chatId });

/** A gateway whose woken runs go on until the test ends them. */
async function startGateway(settings = {}) {
  const service = await serveAgent([]);
  for (const agentId of [AGENT, "planner"]) await service.app.associate(agentId, ["work"], ["can:post"]);
  const runs = [];
  const lastChats = new Map();
  const runtime = {
    agent: { session: { getSessionEntry: ({ sessionKey }) => ({ delivery: { context: lastChats.get(sessionKey) } }) } },
    subagent: {
      async run(request) {
        const run = { ...request, runId: randomUUID(), waits: 0 };
        run.ended = new Promise((resolve) => Object.assign(run, { end: () => resolve({ status: "ok" }) }));
        runs.push(run);
        return run;
      },
      // The first wait runs out, as it does for a long run.
      async waitForRun({ runId }) {
        const run = runs.find((each) => each.runId === runId);
        return run.waits++ === 0 ? { status: "timeout" } : run.ended;
      },
    },
  };
  const config = { agents: { entries: { [AGENT]: {} } } };
  const load = () => loadPlugin({ baseUrl: service.url, wake: true, ...settings }, { config, runtime });
  const ask = (content, channelId = "work") =>
    service.app.send(event(channelId, content, { messageType: "COMMAND", target: AGENT, correlationId: content }));
  const woken = (index = 0) => until("a woken run", () => runs[index]);
  const hasAsked = (times) => until("the wake calls", () => service.sent(WAKES).length >= times);
  return { ...load(), load, config, service, runs, lastChats, ask, woken, hasAsked };
}

describe("a request", () => {
  it("starts a run in its channel's session, whose reply goes nowhere and whose prompt quotes nobody", async () => {
    const { startServices, ask, woken } = await startGateway();
    startServices();
    await ask("Order the cake.");
    const run = await woken();
    expect(run).toMatchObject({ sessionKey: CHANNEL_SESSION, deliver: false, message: expect.stringContaining("#1") });
    expect(run.message).not.toContain("cake");
  });

  it("is briefed there whatever its channel is called", async () => {
    const { service, startServices, ask, woken, turn } = await startGateway();
    await service.app.associate(AGENT, ["Group:Küche 1"]);
    await ask("Order the cake.", "Group:Küche 1");
    startServices();
    const { sessionKey } = await woken();
    expect(sessionKey).toMatch(/^agent:grocer:ccw:[a-z0-9-]+$/);
    expect(await turn({ sessionKey })).toContain("Order the cake.");
  });

  it("shares one run with the others that are waiting", async () => {
    const { startServices, ask, woken, parts, runs, hasAsked } = await startGateway();
    const requests = ["Order the cake.", "Order candles.", "Order juice."];
    for (const request of requests) await ask(request);
    startServices();
    const run = await woken();
    expect((await parts({ sessionKey: run.sessionKey })).fresh).toEqual(requests);
    run.end();
    await hasAsked(2);
    await ask("Order napkins.");
    expect((await woken(1)).message).toContain("#4");
    expect(runs).toHaveLength(2);
  });

  it.each([
    ["wake is not set", { wake: false }, []],
    ["the plugin is local", { local: true }, [expect.stringContaining("local")]],
  ])("is not waited for when %s", async (_, settings, errors) => {
    const { startServices, service, turn, logs } = await startGateway(settings);
    startServices();
    await turn();
    expect([service.sent(WAKES), logs.error]).toEqual([[], errors]);
  });

  it("starts no run that would be told nothing", async () => {
    const { startServices, ask, logs, runs } = await startGateway({ skipSessions: ["*:ccw:*"] });
    await ask("Order the cake.");
    startServices();
    expect(await until("the warning", () => logs.warn[0])).toContain("skipSessions");
    expect(runs).toEqual([]);
  });
});

describe("an answer", () => {
  it.each([
    ["in the owner's chat goes back there", inChat("77"), "77", { sessionKey: MAIN, deliver: true }],
    ["on OpenClaw's own page is sent to no chat", { channel: "webchat" }, "77", { sessionKey: MAIN, deliver: false }],
    ["in one trusted chat is not sent to another", inChat("77"), "99", { sessionKey: MAIN, deliver: false }],
    ["by a sub-agent wakes its parent", ({ spawn }) => spawn(MAIN), undefined, { sessionKey: MAIN, deliver: false }],
    [
      "before a guest wrote stays out of that session",
      inChat("77"),
      "88",
      { sessionKey: CHANNEL_SESSION, deliver: false },
    ],
    [
      "from outside the gateway wakes the channel's session",
      undefined,
      "77",
      { sessionKey: CHANNEL_SESSION, deliver: false },
    ],
  ])("to a question asked %s", async (_, place, lastChat, expected) => {
    const gateway = await startGateway({ trusted: ["telegram:99"] });
    const post = (agentId, body) => gateway.service.app.call("POST", `/channel-context/${agentId}/messages`, body);
    const asker = typeof place === "function" ? place(gateway) : place;
    if (asker) await gateway.use("channel_post", { content: "When?", type: "QUERY", to: "planner" }, asker);
    else await post(AGENT, { content: "When?", messageType: "QUERY", target: "planner" });
    if (lastChat) gateway.lastChats.set(MAIN, { channel: "telegram", to: `telegram:${lastChat}` });
    await post("planner", { content: "Friday.", replyTo: 1, messageType: "RESPONSE" });
    gateway.startServices();
    expect(await gateway.woken()).toMatchObject(expected);
  });
});

describe("the listener", () => {
  it("hangs up when the gateway stops it", async () => {
    const { service, startServices, hasAsked, logs } = await startGateway();
    const hungUp = new Promise((resolve) => service.spoil(WAKES, (response) => response.on("close", resolve)));
    const stop = startServices();
    await hasAsked(1);
    await stop();
    await hungUp;
    expect(logs.warn).toEqual([]);
  });

  it("that follows an edit of the settings waits for the run that is going, and is the only one", async () => {
    const { service, startServices, load, ask, woken, hasAsked, turn } = await startGateway();
    for (const request of ["Order the cake.", "Order candles."]) await ask(request);
    const stop = startServices();
    const run = await woken();
    await stop();
    load().startServices();
    await turn({ sessionKey: run.sessionKey });
    expect(service.sent(WAKES)).toHaveLength(1);
    run.end();
    await hasAsked(2);
    await turn();
    expect(service.sent(WAKES)).toHaveLength(2);
  });

  it("begins for an agent that is added while the gateway runs", async () => {
    const { startServices, config, ask, woken } = await startGateway();
    config.agents.entries = { planner: {} };
    startServices();
    await ask("Order the cake.");
    config.agents.entries[AGENT] = {};
    expect((await woken()).sessionKey).toBe(CHANNEL_SESSION);
  });

  it("logs an outage, and goes on after it", async () => {
    const { service, startServices, ask, woken, logs } = await startGateway();
    service.spoil(WAKES, answering(503));
    await ask("Order the cake.");
    startServices();
    await woken();
    expect(logs.warn).toEqual([expect.stringMatching(/cannot wake grocer.*503/)]);
  });
});
