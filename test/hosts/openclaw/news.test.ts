import { describe, expect, it } from "vitest";
import { UNAVAILABLE } from "../../../src/hosts/delivery/delivery.ts";
import { event } from "../../support/service.ts";
import { AGENT, MAIN, partsOf, TOOL_OUTPUT } from "./fake-gateway.ts";
import { answering, start } from "./service.ts";

describe.each([false, true])("what arrives during a run (local: %s)", (local) => {
  it("comes once, with the next tool result, and is an earlier message afterwards", async () => {
    const { service, begin, parts } = await start(["one"], { local });
    const run = await begin();
    expect(await run.toolReturns()).toBeUndefined();
    await service.post("Stop.");
    expect(partsOf(await run.toolReturns())).toEqual({ notices: [], earlier: [], fresh: ["Stop."] });
    run.callModel();
    expect(await run.toolReturns()).toBeUndefined();
    await run.answer();
    expect(await parts()).toMatchObject({ earlier: ["one", "Stop."], fresh: [] });
  });

  it("comes with one of the tools that the model called at once", async () => {
    const { service, begin } = await start([], { local });
    const run = await begin();
    await service.post("Stop.");
    const added = [...(await Promise.all([run.toolReturns(), run.toolReturns()])), await run.toolReturns()];
    expect(added.filter(Boolean)).toHaveLength(1);
  });

  it.each([
    ["the tool ends the run", (run) => run.end([], "toolUse")],
    ["the provider refuses the result", (run) => Promise.resolve(run.callModel()).then(run.refuse)],
  ])("stays new when %s", async (_, finish) => {
    const { service, begin, parts } = await start([], { local });
    const run = await begin();
    await service.post("Stop.");
    await run.toolReturns();
    await finish(run);
    expect((await parts()).fresh).toEqual(["Stop."]);
  });
});

describe("news during a run", () => {
  it("is kept from a guest", async () => {
    const { service, begin, turn } = await start([]);
    await turn();
    const run = await begin({ channel: "telegram", chatId: "88" });
    await service.post("Stop.");
    expect(await run.toolReturns()).toBeUndefined();
  });

  it("is kept out of the session's history, unlike a tool's own words", async () => {
    const { service, begin, handlers } = await start([]);
    const run = await begin();
    await service.post("Stop.");
    const message = { content: [TOOL_OUTPUT, { type: "text", text: await run.toolReturns("first") }] };
    const persist = (toolCallId) => handlers.get("tool_result_persist")({ toolCallId, message });
    expect([persist("first"), persist("second")]).toEqual([{ message: { content: [TOOL_OUTPUT] } }, undefined]);
  });

  it("is short enough for OpenClaw to leave it whole, and counts the rest", async () => {
    const { service, begin } = await start([]);
    const run = await begin();
    await service.post(...Array.from({ length: 40 }, (_, n) => `Parcel ${n}: ${String(n ** 7).repeat(10)}`));
    const text = await run.toolReturns();
    expect(text.length).toBeLessThanOrEqual(2000);
    expect(partsOf(text).notices).toEqual(["omitted"]);
  });

  it("is not the agent's own post, nor its team again", async () => {
    const { service, begin, use, buildTool } = await start([]);
    for (const agentId of [AGENT, "planner"]) await service.app.associate(agentId, ["work"], ["can:post"]);
    buildTool("channel_read");
    const run = await begin();
    await use("channel_post", { content: "Milk is ordered." });
    expect(await run.toolReturns()).toBeUndefined();
  });

  it("says an outage once", async () => {
    const { service, begin } = await start([]);
    const run = await begin();
    service.spoil(/./, answering(503), 100);
    expect(await run.toolReturns()).toBe(UNAVAILABLE);
    run.callModel();
    expect(await run.toolReturns()).toBeUndefined();
  });
});

it("does not tell a sub-agent that its parent's request is its own", async () => {
  const { service, turn, spawn } = await start([]);
  await service.app.send(
    event("work", "Order the cake.", { messageType: "COMMAND", target: AGENT, correlationId: "1" }),
  );
  const [child, parent] = [await turn(spawn(MAIN)), await turn()];
  expect(child).toContain("Order the cake.");
  expect(child).not.toMatch(/to you|still open/);
  expect(parent).toMatch(/to you.*still open/);
});
