import { describe, expect, it } from "vitest";
import { AGENT, loadPlugin, MAIN } from "./fake-gateway.ts";
import { answering, hanging, serveAgent, start, TURNS } from "./service.ts";

const session = (rest) => ({ sessionKey: `agent:${AGENT}:${rest}` });

describe("the tools", () => {
  const policy = (isAllowed) => ({ toolAuthority: { allows: () => isAllowed } });

  it.each([
    [true, "the host built them", ({ buildTool }) => buildTool("channel_read")],
    [false, "it built none", () => {}],
    [false, "it built only channel_post", ({ buildTool }) => buildTool("channel_post")],
    [false, "it built them for another session", ({ buildTool }) => buildTool("channel_read", session("side"))],
    [false, "it built them for a sandbox", ({ buildTool }) => buildTool("channel_read", { sandboxed: true })],
    [true, "its policy allowed them", ({ emit }) => emit("tool_policy", {}, policy(true))],
    [
      false,
      "its policy took them away",
      ({ emit, buildTool }) => emit("tool_policy", {}, policy(false)).then(() => buildTool("channel_read")),
    ],
  ])("are named in a briefing (%s) when %s", async (tools, _, prepare) => {
    const gateway = await start(["one"]);
    await prepare(gateway);
    await gateway.turn();
    expect(gateway.service.sent(TURNS).at(-1)).toMatchObject({ tools });
  });

  const subagentsAllow = { tools: { subagents: { tools: { allow: ["read"] } } } };
  it.each([
    [
      false,
      "an agent whose allow list lacks them",
      { agents: { entries: { [AGENT]: { tools: { allow: ["read"] } } } } },
    ],
    [false, "a sub-agent whose allow list lacks them", subagentsAllow, true],
    [true, "the session that starts such sub-agents", subagentsAllow],
  ])("are named in the first briefing (%s) of %s", async (tools, _, config, isSubagent = false) => {
    const service = await serveAgent(["one"]);
    const { buildTool, spawn, turn } = loadPlugin({ baseUrl: service.url }, { config });
    const place = isSubagent ? spawn(MAIN) : {};
    buildTool("channel_read", place);
    await turn(place);
    expect(service.sent(TURNS).at(-1)).toMatchObject({ tools });
  });

  it("do not hang with the service", async () => {
    const { service, use, logs } = await start([], { timeoutMs: 50 });
    service.spoil(/./, hanging);
    expect(await use("channel_post", { content: "No fish." })).toContain("may not have been posted");
    expect(logs.warn).toEqual([expect.stringContaining("did not answer in 50 ms")]);
  });

  it("tell the model what to do in an outage, and the operator why", async () => {
    const { service, buildTool, logs } = await start([]);
    service.spoil(/search$/, answering(502));
    const { content, details } = await buildTool("channel_read").execute("call", {});
    expect(content).toEqual([{ type: "text", text: expect.stringContaining("not available") }]);
    expect(details).toEqual({ error: content[0].text });
    expect(logs.warn).toEqual([expect.stringContaining("502")]);
  });
});
