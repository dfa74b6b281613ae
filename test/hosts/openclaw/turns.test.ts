import { describe, expect, it } from "vitest";
import { event } from "../../support/service.ts";
import { AGENT, loadPlugin, MAIN, partsOf, restartGateway } from "./fake-gateway.ts";
import { answering, hanging, start, TURNS } from "./service.ts";

const user = { role: "user" };
const answer = (timestamp, rest = {}) => ({ role: "assistant", stopReason: "stop", timestamp, ...rest });
const summary = (timestamp) => ({ role: "compactionSummary", timestamp });

describe.each([
  ["from the service", false],
  ["in local mode", true],
])("turns %s", (_, local) => {
  it("repeat a message under Earlier, before the user's words", async () => {
    const { parts, begin } = await start(["one"], { local });
    expect(await parts()).toEqual({ notices: [], earlier: [], fresh: ["one"] });
    for (let turn = 2; turn <= 20; turn++)
      expect(await parts()).toEqual({ notices: ["idle"], earlier: ["one"], fresh: [] });
    expect(Object.keys((await begin()).injection)).toEqual(["prependContext"]);
  });

  it("give each message once with delta, in the system prompt where that is the placement", async () => {
    const { service, turn, begin } = await start(["one"], { local, mode: "delta", placement: "system" });
    await turn();
    await service.post("two");
    const { injection } = await begin();
    expect(partsOf(injection.appendSystemContext)).toEqual({ notices: [], earlier: [], fresh: ["two"] });
  });

  it("prefer what the user's own words are about, within maxChars, and keep counting the rest", async () => {
    const parcels = Array.from({ length: 60 }, (_, n) => `Parcel ${n} left depot ${n * 7} today.`);
    const { turn, parts } = await start(["The boiler leaks.", ...parcels], { local, maxChars: 800 });
    const text = await turn({}, { prompt: "Parcel depot", currentUserMessage: "Is the boiler fixed?" });
    expect(text.length).toBeLessThanOrEqual(800);
    expect(text).toContain("The boiler leaks.");
    expect((await parts()).notices).toEqual(["omitted"]);
  });

  it("show the older messages of a channel that is gained later", async () => {
    const { service, parts } = await start([], { local, mode: "delta" });
    await service.app.send([event("observe", "older"), event("work", "one")]);
    await parts();
    await service.app.associate(AGENT, ["observe"]);
    expect(await parts()).toEqual({ notices: [], earlier: [], fresh: ["older"] });
  });

  it("give the overflow notice once, with the surviving messages", async () => {
    const { parts } = await start(["one", "two"], { local }, { channelCapacity: 1 });
    expect(await parts()).toMatchObject({ notices: ["overflow"], fresh: ["two"] });
    expect((await parts()).notices).toEqual(["idle"]);
  });

  it("keep sessions and agents apart, also where long keys differ only at the end", async () => {
    const { service, parts } = await start(["one"], { local });
    const agentId = `team/${"x".repeat(145)}`;
    await service.app.associate(agentId, ["work"]);
    const places = [{}, { agentId }, ...["a", "b"].map((end) => ({ sessionKey: `${MAIN}:${"🥚".repeat(400)}${end}` }))];
    for (const place of places) expect((await parts(place)).fresh).toEqual(["one"]);
    for (const place of places) expect((await parts(place)).fresh).toEqual([]);
  });

  it("are not lost to a prompt that is larger than a request may be", async () => {
    const { parts } = await start(["one"], { local });
    expect((await parts({}, { prompt: "word ".repeat(2_000_000) })).fresh).toEqual(["one"]);
  });

  it("tell of a restart of the service, and give all that came since", async () => {
    const { service, parts, begin } = await start(["a", "b"], { local });
    await parts();
    await service.restart("one", "two", "three");
    await (await begin()).refuse();
    expect(await parts()).toEqual({ notices: ["restart"], earlier: [], fresh: ["one", "two", "three"] });
    expect((await parts()).notices).toEqual(["idle"]);
  });

  it("go on from where they were when the plugin's settings are edited", async () => {
    const { service, parts } = await start(["one"], { local });
    await parts();
    expect((await loadPlugin({ baseUrl: service.url, local, maxChars: 900 }).parts()).fresh).toEqual([]);
  });

  it("stop while the agent is unassociated, which is logged once", async () => {
    const { service, parts, turn, logs } = await start(["one"], { local });
    expect(await turn({ agentId: "stranger" })).toBeUndefined();
    await parts();
    await service.app.call("DELETE", `/associations/${AGENT}`);
    expect([await turn(), await turn()]).toEqual([undefined, undefined]);
    expect(logs.warn).toEqual([expect.stringContaining(`${AGENT} no longer has channels`)]);
  });

  describe("use up their messages", () => {
    const refused = () => {
      throw new Error("no longer awaited");
    };

    it.each([
      ["the provider refuses", async ({ begin }) => (await begin()).refuse()],
      ["the user stops the answer", async ({ begin }) => (await begin()).end(["Let me"], "aborted")],
      ["the host has stopped waiting", ({ turn }) => turn({ hookInvocation: { assertActive: refused } })],
      [
        "another run is answered",
        ({ begin, emit }) => begin().then(() => emit("llm_output", { assistantTexts: ["Hi"] }, { runId: "other" })),
      ],
      [
        "the attempt ends before the model is asked",
        async ({ begin, emit }) => {
          await begin({ runId: "run" }, { messages: [user, answer(1)] });
          await emit("llm_output", { assistantTexts: [], lastAssistant: answer(1) }, { runId: "run" });
        },
      ],
      [
        "the attempt that is answered had no briefing",
        async ({ begin, turn, service }) => {
          await begin({ runId: "run" });
          service.spoil(/./, answering(503));
          await turn({ runId: "run" });
        },
      ],
    ])("not when %s", async (_, play) => {
      const gateway = await start(["one"], { local, mode: "delta" });
      await play(gateway);
      expect((await gateway.parts()).fresh).toEqual(["one"]);
      expect((await gateway.parts()).fresh).toEqual([]);
    });

    it("when the model answers with a tool call alone", async () => {
      const { begin, parts } = await start(["one"], { local });
      await (await begin()).end([], "toolUse");
      expect((await parts()).fresh).toEqual([]);
    });

    it.each([
      ["a new answer", [user, answer(2), { role: "custom" }], []],
      ["the answer of the run before", [], ["one"]],
      ["the user's message", [user], ["one"]],
      ["an error", [user, answer(2, { stopReason: "error" })], ["one"]],
      ["a call that got no result", [user, answer(2, { stopReason: "toolUse" })], ["one"]],
      ["a notice of the host's own", [user, answer(2, { provider: "openclaw" })], ["one"]],
    ])("where no answer is reported, by the next history, which ends in %s", async (_, added, fresh) => {
      const { begin, parts } = await start(["one"], { local });
      await begin({}, { messages: [user, answer(1)] });
      expect((await parts({}, { messages: [user, answer(1), ...added] })).fresh).toEqual(fresh);
    });
  });

  describe("start again, once, after", () => {
    it.each([
      ["a new sessionId", { sessionId: "two" }, [user], [user]],
      ["a reset that leaves an empty history", {}, [], [user]],
      ["a compaction that only the history shows", {}, [summary(5), answer(1)], [summary(5), answer(6)]],
    ])("%s", async (_, context, messages, later) => {
      const { parts } = await start(["one"], { local, mode: "delta" });
      await parts();
      expect((await parts(context, { messages })).fresh).toEqual(["one"]);
      expect((await parts(context, { messages: later })).fresh).toEqual([]);
    });

    it("a compaction during a run, but not one that changed nothing", async () => {
      const { parts, begin, emit } = await start(["one"], { local, mode: "delta" });
      const run = await begin();
      emit("after_compaction", { compactedCount: 4 });
      await run.answer();
      expect((await parts()).fresh).toEqual(["one"]);
      emit("after_compaction", { compactedCount: 0 });
      expect((await parts()).fresh).toEqual([]);
    });

    it("a reset whose first turn met an outage", async () => {
      const { service, parts, turn } = await start(["one"], { local, mode: "delta" });
      await parts();
      service.spoil(/./, answering(503));
      await turn({}, { messages: [] });
      expect((await parts()).fresh).toEqual(["one"]);
      expect((await parts()).fresh).toEqual([]);
    });
  });
});

describe("turns from the service", () => {
  it("go on through a restart of the gateway, but for a compaction that no turn has followed", async () => {
    const { service, parts } = await start(["one"], { mode: "delta" });
    const afterRestart = async (messages) => {
      restartGateway();
      return (await loadPlugin({ baseUrl: service.url, mode: "delta" }).parts({}, { messages })).fresh;
    };
    await parts();
    expect(await afterRestart([summary(5), user, answer(6)])).toEqual([]);
    expect(await afterRestart([summary(7), answer(6)])).toEqual(["one"]);
  });

  it("are in the history as the model got them, under the session's key", async () => {
    const { service, turn, begin } = await start(["one"]);
    const refused = await begin();
    await refused.refuse();
    const text = await turn();
    expect((await service.app.call("GET", `/channel-context/${AGENT}/turns`)).json.turns).toMatchObject([
      { session: MAIN, text, confirmed: true },
      { session: MAIN, text: refused.text, confirmed: false },
    ]);
  });

  it("come at once after a restart of the service, with delta too", async () => {
    const { service, parts } = await start(["one"], { mode: "delta" });
    await parts();
    await service.restart("anew");
    expect(await parts()).toMatchObject({ notices: ["restart"], fresh: ["anew"] });
  });

  it("tell of a reset again if the service could not record it", async () => {
    const { service, parts, turn } = await start(["one"], { mode: "delta" });
    await parts();
    service.spoil(TURNS, (response) =>
      response.end(JSON.stringify({ turnId: null, text: "x", shown: [], omitted: 0 })),
    );
    await turn({}, { messages: [] });
    expect((await parts()).fresh).toEqual(["one"]);
    expect((await parts()).fresh).toEqual([]);
  });

  it("are confirmed before the next one if the first try failed", async () => {
    const { service, parts, logs } = await start(["one"]);
    service.spoil(/confirm$/, answering(503));
    await parts();
    expect((await parts()).fresh).toEqual([]);
    expect(logs.warn).toEqual([expect.stringContaining("could not confirm")]);
  });

  it("repeat, and still come, while confirming hangs", async () => {
    const { service, begin, parts } = await start(["one"], { timeoutMs: 1500 });
    service.spoil(/confirm$/, hanging, 2);
    void (await begin()).answer();
    expect((await parts()).fresh).toEqual(["one"]);
  });

  it("lose nothing when the reply to one is lost", async () => {
    const { service, turn, parts } = await start([], { mode: "delta" });
    await turn();
    await service.post("one");
    service.spoil(TURNS, (response, pass) => pass().then(() => response.destroy()));
    expect(await turn()).toContain("[unavailable]");
    expect((await parts()).fresh).toEqual(["one"]);
  });
});
