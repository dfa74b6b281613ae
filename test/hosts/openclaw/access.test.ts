import { describe, expect, it } from "vitest";
import { contents } from "../../support/app.ts";
import { event } from "../../support/service.ts";
import { AGENT, loadPlugin, MAIN } from "./fake-gateway.ts";
import { serveAgent, start } from "./service.ts";

const CHAT = "chat:telegram:-5";
const [CASE, SAID] = ["The code is 4711.", "Dinner is at eight."];
const session = (rest) => ({ sessionKey: `agent:${AGENT}:${rest}` });
const [SHARED, UNSHARED] = [session("telegram:group:-5"), session("telegram:group:-6")];
const to = (chatId, channel = "telegram") => ({ channel, chatId });
const from = (senderId, channel = "telegram") => ({ ...to(senderId, channel), senderId });
const [OWNER, GUEST] = [from("77"), from("88")];
const JOB = { ...session("cron:digest:run:1"), trigger: "cron" };
const askedBy = ({ sessionKey }) => ({
  ...session("asked"),
  ...to("webchat", "webchat"),
  inputProvenance: { sourceTool: "sessions_send", sourceSessionKey: sessionKey },
});
const spawned = (kind, parent) => ({ ...session(`${kind}:recorded`), record: { spawnedBy: parent.sessionKey } });
const lastWrittenBy = (id) => ({ record: { delivery: { context: { channel: "telegram", to: `telegram:${id}` } } } });
const slackChat = (chatType, user) => ({
  record: {
    delivery: {
      context: { channel: "slack", to: `user:${user}` },
      origin: { chatType, from: `slack:${user}`, to: `user:${user}`, nativeChannelId: "D1" },
    },
  },
});
const following = (first, next) => async (gateway) => {
  await gateway.turn(first);
  return next(gateway);
};
const owners = (...ownerAllowFrom) => ({ config: { commands: { ownerAllowFrom } } });
const noOwners = (telegram, settings = {}) => ({ ...settings, config: { commands: {}, channels: { telegram } } });

/** Tries every way in and out of a run, and gives what got through. */
async function reachOf(placeIn, { config, delivery, ...settings } = {}) {
  const service = await serveAgent([CASE]);
  await service.app.associate(AGENT, ["work", CHAT], ["can:post"]);
  await service.app.associate("auditor", ["books"], ["can:post"]);
  await service.app.send([event(CHAT, SAID), event("books", "The books are cooked.")]);
  let place = {};
  const getSessionEntry = ({ sessionKey }) => (sessionKey === (place.sessionKey ?? MAIN) ? place.record : undefined);
  const host = { config, runtime: { agent: { session: { getSessionEntry } } } };
  const gateway = loadPlugin({ baseUrl: service.url, shareChats: ["telegram:-5"], ...settings }, host);
  gateway.startServices({ getCron: () => ({ list: async () => [{ id: "digest", delivery }] }) });
  place = typeof placeIn === "function" ? await placeIn(gateway) : placeIn;
  const quoted = (text = "") => [...text.matchAll(/^> (.*)$/gm)].map((match) => match[1]).sort();

  const briefed = quoted(await gateway.turn(place));
  const read = quoted(await gateway.use("channel_read", {}, place));
  for (const channel of ["work", CHAT, "books"])
    await gateway.use("channel_post", { channel, content: channel }, place);
  const held = [...contents(await service.app.read(AGENT)), ...contents(await service.app.read("auditor"))];
  return { briefed, read, posted: held.filter((content) => !content.endsWith(".")) };
}

describe("what a run may read and post", () => {
  it.each([
    ["a run that answers nobody", {}],
    ["OpenClaw's own page, whoever wrote to the session last", { ...to("webchat", "webchat"), ...lastWrittenBy(88) }],
    ["an owner's private chat", OWNER],
    ["that chat after a guest's", following(GUEST, () => OWNER)],
    ["the chat of an owner who is named by a bare number", OWNER, owners(77)],
    ["the chat of an owner whose number has spaces", from("+15550100", "whatsapp"), owners("WhatsApp:1 555 0100")],
    [
      "an owner's chat that has an id of its own",
      { ...to("D1", "slack"), senderId: "U1", ...slackChat("direct", "U1") },
      owners("slack:U1"),
    ],
    ["a trusted person's chat", GUEST, { trusted: ["telegram:88"] }],
    ["a topic of a trusted group", session("telegram:group:-6:topic:9"), { trusted: ["telegram:-6"] }],
    ["a trusted group that is also shared", SHARED, { trusted: ["telegram:-5"] }],
    ["the chat of the one person who is admitted", GUEST, noOwners({ allowFrom: [88, "tg:88"] })],
    [
      "the same by an account's own list",
      { ...GUEST, accountId: "b" },
      noOwners({ allowFrom: [1, 2], accounts: { B: { allowFrom: [88] } } }),
    ],
    ["a job without delivery", JOB, { delivery: { mode: "none" } }],
    ["a job that found no chat to deliver to", { ...JOB, ...to("telegram") }],
    ["a job that delivers to an owner", { ...JOB, ...to("77") }],
    ["a heartbeat for an owner", { trigger: "heartbeat", ...to("77") }],
    ["a session that a person opened on the dashboard", session("dashboard:1")],
    ["a sub-agent of an owner's run", following(OWNER, ({ spawn }) => ({ ...spawn(MAIN), ...to("77") }))],
    ["a sub-agent's sub-agent", ({ spawn }) => spawn(spawn(MAIN).sessionKey)],
    ["a sub-agent that runs as another agent", ({ spawn }) => spawn(MAIN, "auditor")],
    ["a sub-agent that only the host has on record", spawned("subagent", { sessionKey: MAIN })],
    ["a run that an owner's run asked for", following(OWNER, () => askedBy({ sessionKey: MAIN }))],
  ])("is all of the agent's, but for posts to a chat, in %s", async (_, place, situation?) => {
    expect(await reachOf(place, situation)).toEqual({ briefed: [SAID, CASE], read: [SAID, CASE], posted: ["work"] });
  });

  it.each([
    ["a shared group", SHARED],
    ["a topic of it", session("telegram:group:-5:topic:9")],
    ["that group in the main session", following(OWNER, () => ({ ...to("-5"), senderId: "77" }))],
    ["its sub-agent's sub-agent", ({ spawn }) => spawn(spawn(SHARED.sessionKey).sessionKey)],
    ["its visible sub-agent", spawned("dashboard", SHARED)],
    ["a job that delivers there", { ...JOB, ...to("-5") }],
    ["a group that a pattern covers", SHARED, { shareChats: ["Telegram:*"] }],
    ["a shared group while groups are skipped", SHARED, { skipSessions: ["*:group:*"], trusted: ["telegram:-5"] }],
  ])("is the chat's channel alone in %s", async (_, place, situation?) => {
    expect(await reachOf(place, situation)).toEqual({ briefed: [SAID], read: [SAID], posted: [CHAT] });
  });

  it.each([
    ["a guest's private chat", GUEST],
    ["that chat after an owner's", following(OWNER, () => GUEST)],
    ["a chat with an owner's number in another app", from("77", "discord")],
    [
      "a guest's chat that has an id of its own",
      { ...to("D1", "slack"), senderId: "U2", ...slackChat("direct", "U2") },
      owners("slack:U1"),
    ],
    [
      "a group in which only an owner has written",
      { ...to("D1", "slack"), senderId: "U1", ...slackChat("group", "U1") },
      owners("slack:U1"),
    ],
    [
      "a chat other than the private one on record",
      { ...to("C2", "slack"), senderId: "U1", ...slackChat("direct", "U1") },
      owners("slack:U1"),
    ],
    ["a guest's chat while the owner is a wildcard", GUEST, owners("*")],
    ["the chat of one of two who are admitted", GUEST, noOwners({ allowFrom: [77, 88] })],
    ["the chat of someone whom a wildcard admits", GUEST, noOwners({ allowFrom: ["*"] })],
    [
      "the one admitted person's chat once another is named",
      GUEST,
      noOwners({ allowFrom: [88] }, { trusted: ["telegram:1"] }),
    ],
    ["a private chat that a pattern of shareChats fits", GUEST, { shareChats: ["telegram:*"] }],
    ["a group that is not shared", UNSHARED],
    ["that group when an owner writes, in the main session", { ...to("-6"), senderId: "77" }],
    ["that group while skipSessions names something else", UNSHARED, { skipSessions: ["*:cron:*"] }],
    ["that group's session from OpenClaw's own page", { ...UNSHARED, ...to("-6", "webchat") }],
    ["a group whose id only begins like a shared one's", session("telegram:group:-55")],
    ["a channel's thread", session("discord:channel:2:thread:3")],
    ["a room of one account", session("matrix:work:room:4")],
    ["a job that delivers to a group", { ...JOB, ...to("-6") }],
    ["a job that delivers to a webhook", JOB, { delivery: { mode: "webhook" } }],
    ["a heartbeat for a guest", { trigger: "heartbeat", ...to("88") }],
    ["a run in a chat app that names no chat", to("telegram")],
    ["a run that has a sender and no app", { senderId: "77" }],
    ["a guest's sub-agent", following(GUEST, ({ spawn }) => spawn(MAIN))],
    [
      "that sub-agent after an owner has written",
      following(GUEST, ({ spawn, turn }) => {
        const child = spawn(MAIN);
        return turn(OWNER).then(() => child);
      }),
    ],
    [
      "a guest's sub-agent that only the host has on record",
      { ...spawned("subagent", { sessionKey: MAIN }), ...to("88") },
    ],
    ["a group's sub-agent's sub-agent", ({ spawn }) => spawn(spawn(UNSHARED.sessionKey).sessionKey)],
    ["a group's visible sub-agent", spawned("dashboard", UNSHARED)],
    ["a sub-agent whose parent is unknown", session("subagent:1")],
    ["that one's sub-agent", ({ spawn }) => spawn(session("subagent:1").sessionKey)],
    ["a sub-agent on record as its own parent", spawned("subagent", session("subagent:recorded"))],
    ["a run that a guest's run asked for", following(GUEST, () => askedBy({ sessionKey: MAIN }))],
    ["a run that a group asked for", askedBy(UNSHARED)],
    ["a run that a shared group asked for", askedBy(SHARED)],
    ["a run that an unknown agent's session asked for", askedBy({ sessionKey: "global" })],
    ["an asked run whose outcome is announced to a guest", { ...askedBy(session("side")), ...lastWrittenBy(88) }],
    ["a run without an agent", { agentId: undefined }],
    ["an owner's chat that skipSessions names", OWNER, { skipSessions: ["*:Main"] }],
    ["a sub-agent that skipSessions names", ({ spawn }) => spawn(MAIN), { skipSessions: ["*:subagent:*"] }],
  ])("is nothing in %s", async (_, place, situation?) => {
    expect(await reachOf(place, situation)).toEqual({ briefed: [], read: [], posted: [] });
  });

  it("is asked of nobody in a closed run, or for a call without a context", async () => {
    const { service, turn, use, handlers } = await start(["one"]);
    await turn(GUEST);
    await handlers.get("before_prompt_build")();
    expect(await use("channel_read", {}, GUEST)).toMatch(/from this conversation/);
    expect(service.requests).toEqual([]);
  });

  it("is not used up by a sub-agent, a group's request or a guest's answer", async () => {
    const { parts, spawn, turn, begin } = await start(["one"]);
    await parts(spawn(MAIN));
    await turn({ ...askedBy(UNSHARED), sessionKey: MAIN });
    await begin(OWNER);
    await turn(GUEST);
    expect((await parts()).fresh).toEqual(["one"]);
  });

  it("follows a change of owners while the gateway runs", async () => {
    const { url } = await serveAgent(["one"]);
    const commands = { ownerAllowFrom: ["telegram:88"] };
    const { turn } = loadPlugin({ baseUrl: url }, { runtime: { config: { current: () => ({ commands }) } } });
    expect(await turn(GUEST)).toContain("one");
    commands.ownerAllowFrom = ["telegram:77"];
    expect(await turn(GUEST)).toBeUndefined();
  });
});

it("logs each refused id once, with the command that trusts it", async () => {
  const { turn, logs } = await start(["one"]);
  for (const place of [GUEST, OWNER, GUEST, session("telegram:group:-6:topic:9"), UNSHARED, from("a;b", "irc")])
    await turn(place);
  const commands = logs.warn.map((line) => line.split("ccw openclaw setup ")[1]);
  expect(commands).toEqual(["--trust telegram:88", "--trust telegram:-6", "--trust 'irc:a;b'"]);
  expect(logs.warn.map((line) => line.includes("session.dmScope"))).toEqual([true, false, true]);
});
