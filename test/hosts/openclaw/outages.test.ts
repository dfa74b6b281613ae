import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ChannelClient } from "../../../src/client/client.ts";
import { UNAVAILABLE } from "../../../src/hosts/delivery/delivery.ts";
import { deadline } from "../../../src/hosts/openclaw/plugin/connection.ts";
import { ccw, scratchFile } from "../../cli/ccw.ts";
import { until } from "../../support/processes.ts";
import { event } from "../../support/service.ts";
import { AGENT, loadPlugin, restartGateway } from "./fake-gateway.ts";
import { answering, hanging, serveAgent, start } from "./service.ts";

const saying = (body) => (response) => response.end(JSON.stringify(body));

describe.each([false, true])(
  "a turn goes on (local: %s), with one warning and nothing lost, when the service",
  (local) => {
    it.each([
      ["never answers", hanging, 100],
      ["stalls halfway through the body", (response) => response.write('{"text":"'), 100],
      ["drops the connection", (response) => response.destroy()],
      ["refuses the token", answering(401)],
      [
        "answers 500",
        (response) => response.writeHead(500).end(JSON.stringify({ code: "x", detail: "a\n\u001b[2Jb" })),
      ],
      ["redirects", (response) => response.writeHead(302, { location: "/login" }).end()],
      ["answers with a web page", (response) => response.end("<html>")],
      ["answers null", saying(null)],
      ["answers an empty object", saying({})],
      ["gives text that is no text", saying({ turnId: "1", text: {}, shown: [], omitted: 0 })],
    ])("%s", async (_, fault, timeoutMs = 10_000) => {
      const { service, parts } = await start(["one"], { local });
      await parts();
      await service.post("two");
      service.spoil(/./, fault);
      const { turn, logs } = loadPlugin({ baseUrl: service.url, local, timeoutMs, token: "the-token" });
      expect(await turn()).toBe(UNAVAILABLE);
      expect(logs.warn).toEqual([expect.stringMatching(/^channel-context: no briefing for grocer\P{Cc}*$/u)]);
      expect(logs.warn[0]).not.toContain("the-token");
      expect(await parts()).toEqual({ notices: [], earlier: ["one"], fresh: ["two"] });
    });
  },
);

describe("an outage is said", () => {
  const down = ({ spoil }, times = 100) => spoil(/./, answering(503), times);

  it.each([
    ["on each turn, since OpenClaw keeps no text", "recap", [UNAVAILABLE, UNAVAILABLE]],
    ["once with delta", "delta", [UNAVAILABLE, undefined]],
  ])("%s", async (_, mode, texts) => {
    const { service, turn } = await start(["one"], { mode });
    await turn();
    down(service);
    expect([await turn(), await turn()]).toEqual(texts);
  });

  it("in a new session of an agent that was briefed, also after a restart of the gateway", async () => {
    const service = await serveAgent(["one"]);
    const folder = scratchFile("state");
    const load = () => loadPlugin({ baseUrl: service.url }, { runtime: { state: { resolveStateDir: () => folder } } });
    await load().turn();
    restartGateway();
    down(service);
    expect(await load().turn({ sessionKey: `agent:${AGENT}:side` })).toBe(UNAVAILABLE);
  });

  it.each([
    ["an agent without channels", { agentId: "stranger" }],
    ["a guest", { channel: "telegram", chatId: "88" }],
    ["a shared chat that never had a briefing", { sessionKey: `agent:${AGENT}:telegram:group:-5` }],
  ])("not to %s", async (_, place) => {
    const { service, turn } = await start(["one"], { shareChats: ["telegram:-5"] });
    await turn();
    await turn(place);
    down(service);
    expect(await turn(place)).toBeUndefined();
  });
});

it("starts a gone service of ccw start again, and is briefed by it", async () => {
  const home = scratchFile("home");
  const env = { HOME: home, XDG_STATE_HOME: home, CCW_MODEL: "off" };
  vi.stubEnv("XDG_STATE_HOME", home);
  onTestFinished(() => ccw(["stop"], env).then(() => void vi.unstubAllEnvs()));
  const { url, pid } = JSON.parse((await ccw(["start", "--port", "0", "--json"], env)).stdout);
  const client = new ChannelClient({ baseUrl: url });
  await client.associate(AGENT, ["work"]);
  await client.send(event("work", "No fish."));
  process.kill(pid, "SIGTERM");
  await until("its end", () => !existsSync(join(home, "ccw/service.pid")));
  expect(await loadPlugin({ baseUrl: url }).turn()).toContain("No fish.");
});

it("does not take a stall of the gateway itself for an outage", async () => {
  const signal = deadline(new ChannelClient({ baseUrl: "http://127.0.0.1:1" }), 20);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40);
  await setTimeout(0);
  expect(signal.aborted).toBe(false);
  await until("the deadline", () => signal.aborted);
});

it("stops waiting before the host does", async () => {
  const service = await serveAgent([]);
  service.spoil(/./, hanging);
  const { turn, logs } = loadPlugin(
    { baseUrl: service.url },
    { hooks: { allowConversationAccess: true, timeoutMs: 100 } },
  );
  expect(await turn()).toBeUndefined();
  expect(logs.warn).toEqual([expect.stringContaining("did not answer in 80 ms")]);
});
