import { describe, expect, it } from "vitest";
import { contents } from "../../support/app.ts";
import { event } from "../../support/service.ts";
import { AGENT, loadPlugin, MAIN } from "./fake-gateway.ts";
import { answering, serveAgent, start, TURNS } from "./service.ts";

const CHAT = "chat:telegram:-5";
const [CASE, SAID] = ["The code is 4711.", "Dinner is at eight."];
const session = (rest) => ({ sessionKey: `agent:${AGENT}:${rest}` });
const [SHARED, UNSHARED] = [session("telegram:group:-5"), session("telegram:group:-6")];
const askedBy = ({ sessionKey }) => ({
  inputProvenance: { sourceTool: "sessions_send", sourceSessionKey: sessionKey },
});
const spawned = (kind, parent) => ({ ...session(`${kind}:recorded`), parent: parent.sessionKey });

/** Tries every way in and out of a session, and gives what got through. */
async function reachOf(placeIn, settings = {}) {
  const service = await serveAgent([CASE]);
  await service.app.associate(AGENT, ["work", CHAT], ["can:post"]);
  await service.app.associate("auditor", ["books"], ["can:post"]);
  await service.app.send([event(CHAT, SAID), event("books", "The books are cooked.")]);
  const getSessionEntry = ({ sessionKey }) =>
    sessionKey === place.sessionKey ? { spawnedBy: place.parent } : undefined;
  const runtime = { agent: { session: { getSessionEntry } } };
  const gateway = loadPlugin({ baseUrl: service.url, shareChats: ["telegram:-5"], ...settings }, { runtime });
  const place = placeIn(gateway);
  const quoted = (text = "") => [...text.matchAll(/^> (.*)$/gm)].map((match) => match[1]).sort();

  const briefed = quoted(await gateway.turn(place));
  const read = quoted(await gateway.use("channel_read", {}, place));
  for (const channel of ["work", CHAT, "books"])
    await gateway.use("channel_post", { channel, content: channel }, place);
  const held = [...contents(await service.app.read(AGENT)), ...contents(await service.app.read("auditor"))];
  return { briefed, read, posted: held.filter((content) => !content.endsWith(".")) };
}

describe("what a session may read and post", () => {
  it.each([
    ["the main session", () => ({})],
    ["a private chat", () => ({ channel: "telegram", chatId: "77" })],
    ["a session that a person opened on the dashboard", () => session("dashboard:1")],
    ["a sub-agent of the main session", ({ spawn }) => spawn(MAIN)],
    ["that one's sub-agent", ({ spawn }) => spawn(spawn(MAIN).sessionKey)],
    ["a sub-agent that runs as another agent", ({ spawn }) => spawn(MAIN, "auditor")],
    ["a sub-agent that only the host has on record", () => spawned("subagent", { sessionKey: MAIN })],
    ["a run that another private session asked for", () => askedBy(session("side"))],
  ])("is all of the agent's, but for posts to a chat, in %s", async (_, placeIn) => {
    expect(await reachOf(placeIn)).toEqual({ briefed: [SAID, CASE], read: [SAID, CASE], posted: ["work"] });
  });

  it.each([
    ["a shared group", () => SHARED],
    ["a topic of it", () => session("telegram:group:-5:topic:9")],
    ["its sub-agent's sub-agent", ({ spawn }) => spawn(spawn(SHARED.sessionKey).sessionKey)],
    ["its visible sub-agent", () => spawned("dashboard", SHARED)],
    [
      "a scheduled job that answers there",
      () => ({
        ...session("cron:1"),
        channel: "telegram",
        chatId: "-5",
        messageChannel: "telegram",
        nativeChannelId: "-5",
      }),
    ],
    ["a group that a pattern covers", () => SHARED, { shareChats: ["Telegram:*"] }],
    ["a shared group while no session is skipped", () => SHARED, { skipSessions: [] }],
  ])("is the chat's channel alone in %s", async (_, placeIn, settings?) => {
    expect(await reachOf(placeIn, settings)).toEqual({ briefed: [SAID], read: [SAID], posted: [CHAT] });
  });

  it.each([
    ["a group that is not shared", () => UNSHARED],
    ["a group whose id only begins like a shared one's", () => session("telegram:group:-55")],
    ["a channel's thread", () => session("discord:channel:2:thread:3")],
    ["a room", () => session("matrix:room:4")],
    ["a group's sub-agent's sub-agent", ({ spawn }) => spawn(spawn(UNSHARED.sessionKey).sessionKey)],
    ["a group's visible sub-agent", () => spawned("dashboard", UNSHARED)],
    ["a sub-agent whose parent is unknown", () => session("subagent:1")],
    ["that one's sub-agent", ({ spawn }) => spawn(session("subagent:1").sessionKey)],
    ["a sub-agent on record as its own parent", () => spawned("subagent", session("subagent:recorded"))],
    ["a run that a group asked for", () => askedBy(UNSHARED)],
    ["a run that a shared group asked for", () => askedBy(SHARED)],
    ["a run without an agent", () => ({ agentId: undefined })],
    ["a sub-agent that skipSessions names", ({ spawn }) => spawn(MAIN), { skipSessions: ["*:subagent:*"] }],
    [
      "a session that a pattern of the user's names",
      () => session("signal:direct:+4412"),
      { skipSessions: ["*:Direct:+44*"] },
    ],
  ])("is nothing in %s", async (_, placeIn, settings?) => {
    expect(await reachOf(placeIn, settings)).toEqual({ briefed: [], read: [], posted: [] });
  });

  it("is asked of nobody in a skipped session, or for a call without a context", async () => {
    const { service, turn, use, handlers } = await start(["one"]);
    await turn(UNSHARED);
    await handlers.get("before_prompt_build")();
    expect(await use("channel_read", {}, UNSHARED)).toMatch(/from this conversation/);
    expect(service.requests).toEqual([]);
  });

  it("is kept apart for a sub-agent, and back to normal after a group's request", async () => {
    const { parts, spawn, turn } = await start(["one"]);
    await parts(spawn(MAIN));
    await turn(askedBy(UNSHARED));
    expect((await parts()).fresh).toEqual(["one"]);
  });
});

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

  it("tell the model what to do in an outage, and the operator why", async () => {
    const { service, buildTool, logs } = await start([]);
    service.spoil(/search$/, answering(502));
    const { content, details } = await buildTool("channel_read").execute("call", {});
    expect(content).toEqual([{ type: "text", text: expect.stringContaining("not available") }]);
    expect(details).toEqual({ error: content[0].text });
    expect(logs.warn).toEqual([expect.stringContaining("502")]);
  });
});
