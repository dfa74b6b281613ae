import { describe, expect, it } from "vitest";
import { until } from "../../support/processes.ts";
import { AGENT, MAIN } from "./fake-gateway.ts";
import { answering, hanging, start } from "./service.ts";

const POSTS = /\/messages$/;
const key = (rest) => `agent:${AGENT}:${rest}`;
const GROUP = key("telegram:group:-5");

async function startSharing(settings) {
  const gateway = await start([], settings);
  const { app } = gateway.service;
  await app.associate(AGENT, ["work", "chat:telegram:-5", "chat:slack:C12", "chat:discord:34"], ["can:post"]);
  let lastId = 0;
  const send = (channelId, to, sessionKey, rest = {}) => {
    const sent = { to, content: "Said.", success: true, messageId: String(++lastId), ...rest };
    return gateway.handlers.get("message_sent")(sent, { channelId, conversationId: to, sessionKey });
  };
  const held = (count = 1) =>
    until("the shared messages", async () => {
      const { messages } = await app.read(AGENT);
      return messages.length >= count && messages;
    });
  return { ...gateway, send, held };
}

describe("shareChats", () => {
  const shareChats = ["telegram:*", "slack:C12", "discord:3?"];

  it.each([
    ["a reply", "telegram", "telegram:-5", GROUP, "chat:telegram:-5"],
    ["a reply in a topic", "telegram", "telegram:-5:topic:9", `${GROUP}:topic:9`, "chat:telegram:-5"],
    ["what another session sends there", "telegram", "-5", key("cron:1"), "chat:telegram:-5"],
    ["a reply in an app with capitals", "slack", "channel:C12", key("slack:channel:c12:thread:1.2"), "chat:slack:C12"],
    [
      "a reply in an app whose ids do not tell groups",
      "discord",
      "channel:34",
      key("discord:channel:34"),
      "chat:discord:34",
    ],
  ])("posts %s as the agent", async (_, app, to, sessionKey, channelId) => {
    const { send, held } = await startSharing({ shareChats });
    send(app, to, sessionKey);
    expect(await held()).toMatchObject([{ channelId, senderId: AGENT, content: "Said." }]);
  });

  it.each([
    ["a private chat that the pattern fits", "telegram", "telegram:77", MAIN],
    ["one in an app whose ids do not tell groups", "discord", "channel:35", MAIN],
    ["what a group's session sends to a person", "telegram", "telegram:77", GROUP],
    ["another group", "slack", "channel:C99", key("slack:channel:c99")],
    ["a message that was not delivered", "telegram", "telegram:-5", GROUP, { success: false }],
    ["a picture without words", "telegram", "telegram:-5", GROUP, { content: " " }],
    ["a message without an agent", "telegram", "telegram:-5", undefined],
  ])("leaves out %s", async (_, app, to, sessionKey, rest?) => {
    const { service, send, held } = await startSharing({ shareChats });
    send(app, to, sessionKey, rest);
    send("telegram", "telegram:-5", GROUP, { content: "Later." });
    await held();
    expect(service.sent(POSTS)).toMatchObject([{ content: "Later." }]);
  });

  it("posts the same words twice if they were said twice", async () => {
    const { send, held } = await startSharing({ shareChats });
    for (const _ of [1, 2]) send("telegram", "telegram:-5", GROUP);
    expect(await held(2)).toHaveLength(2);
  });

  it("tries again after a lost reply, without posting twice", async () => {
    const { service, send, held } = await startSharing({ shareChats });
    service.spoil(POSTS, (response, pass) => pass().then(() => response.destroy()));
    const isRetried = new Promise((done) =>
      service.spoil(POSTS, (response, pass) => pass().then((reply) => done(response.end(reply.text)))),
    );
    expect(send("telegram", "telegram:-5", GROUP)).toBeUndefined();
    await isRetried;
    expect(await held()).toHaveLength(1);
  });

  it.each([
    ["a refusal, at once", 403, 1],
    ["an outage, after a few tries", 503, 5],
  ])("logs that it gave up at %s, without the words", async (_, status, tries) => {
    const { service, send, logs } = await startSharing({ shareChats });
    service.spoil(POSTS, answering(status), 100);
    send("telegram", "telegram:-5", GROUP);
    expect(await until("the warning", () => logs.warn[0])).toMatch(
      new RegExp(`gave up .*chat:telegram:-5.*${status}$`),
    );
    expect(service.sent(POSTS)).toHaveLength(tries);
  });
});

describe("shareReplies", () => {
  const settings = { shareReplies: { Grocer: "work" }, shareChats: ["telegram:-5"] };

  it("posts a run's final answer once", async () => {
    const { service, begin, held } = await startSharing(settings);
    const run = await begin({ channel: "webchat" });
    await run.refuse();
    for (const _ of [1, 2]) await run.end(["Let me look.", "Rejected."], "stop");
    await (await begin({ sessionKey: key("cron:1"), trigger: "cron" })).answer("Rejected.");
    expect(await held(2)).toMatchObject(Array(2).fill({ channelId: "work", senderId: AGENT, content: "Rejected." }));
    expect(service.sent(POSTS)).toHaveLength(2);
  });

  it("replaces an answer that the host had the model revise", async () => {
    const { begin, held } = await startSharing(settings);
    for (const words of ["Approved.", "Rejected."]) await (await begin({ runId: "run" })).answer(words);
    expect(await held(2)).toMatchObject([{ windowSeq: 1 }, { content: "Rejected.", replaces: 1 }]);
  });

  it("does not keep the host waiting", async () => {
    const { service, turn } = await startSharing({ ...settings, timeoutMs: 600_000 });
    service.spoil(POSTS, hanging);
    expect(await turn()).toContain("<channel-context>");
  });

  it.each([
    ["a silent answer", () => ({}), " **no_reply**."],
    ["a silent answer as JSON", () => ({}), '{"action": "NO_REPLY"}'],
    ["a heartbeat's acknowledgement", () => ({}), "HEARTBEAT_OK"],
    ["a heartbeat", () => ({ trigger: "heartbeat" })],
    ["a sub-agent", ({ spawn }) => spawn(MAIN)],
    ["a skipped session", () => ({ sessionKey: key("slack:channel:c99") })],
    ["a shared chat", () => ({ sessionKey: GROUP })],
    ["a private chat in the main session", () => ({ channel: "telegram", chatId: "77" })],
    ["a person's own session", () => ({ sessionKey: key("signal:direct:+4412") })],
    ["another agent", () => ({ agentId: "planner" })],
    ["words before a tool call", () => ({}), "Let me look.", "toolUse"],
    ["half an answer", () => ({}), "I think", "error"],
  ])("leaves out %s", async (_, placeIn, words = "Said.", stopReason = "stop") => {
    const gateway = await startSharing(settings);
    await (await gateway.begin(placeIn(gateway))).end([words], stopReason);
    await (await gateway.begin()).answer("Later.");
    await gateway.held();
    expect(gateway.service.sent(POSTS)).toMatchObject([{ content: "Later." }]);
  });

  it("never carries an answer into a group's channel", async () => {
    const { service, turn, logs } = await startSharing({ shareReplies: { [AGENT]: "chat:telegram:-5" } });
    await turn();
    expect(logs.error).toEqual([expect.stringContaining("shareReplies")]);
    expect(service.sent(POSTS)).toEqual([]);
  });
});
