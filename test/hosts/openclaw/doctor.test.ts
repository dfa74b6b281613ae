import { describe, expect, it } from "vitest";
import { ccw } from "../../cli/run.ts";
import { event } from "../../support/service.ts";
import { fakeOpenClaw, serveWithTokens, working } from "./fake-openclaw.ts";

const CHAT = "chat:telegram:-5";
const CHATS = { commands: { ownerAllowFrom: ["telegram:77"] }, channels: { telegram: { allowFrom: [77, 88] } } };

/** What doctor finds amiss, as "status check: detail (fix)". The agent posts on "home" and only reads the chat. */
async function troubles({ settings = () => ({}), entry, sections, host, token = "admin-token", args = ["grocer"] }) {
  const { url, client } = await serveWithTokens();
  await client.associate("grocer", ["home", "chat:slack:c12"], { tags: ["can:post"] });
  await client.associate("grocer", [CHAT]);
  await client.associate("Grocer", ["home"]);
  await client.send(["home", CHAT, "chat:slack:c12"].map((channelId) => event(channelId, "Hello")));
  const config = { ...working({ baseUrl: url, token: "hidden", ...settings(url) }, entry), ...sections };
  const env = { ...fakeOpenClaw(config, host).env, CCW_URL: url, CCW_TOKEN: token };
  const { findings } = JSON.parse((await ccw(["doctor", ...args, "--json"], env)).stdout);
  return findings
    .filter(({ status }) => status === "fault" || status === "warning")
    .map(({ status, check, detail, fix }) => `${status} ${check}: ${detail} (${fix})`);
}
const having = (settings, rest = {}) => ({ settings: () => settings, ...rest });
const withTools = (tools, own?) => ({ sections: { tools, agents: { entries: { grocer: { tools: own } } } } });

describe("ccw doctor with openclaw on PATH", () => {
  it.each([
    ["a working set-up", having({ shareChats: ["slack:*"], shareReplies: { grocer: "home" } })],
    ["localhost for 127.0.0.1", { settings: (url) => ({ baseUrl: `${url.replace("127.0.0.1", "localhost")}/` }) }],
    ["a guest in a session of its own", { sections: { ...CHATS, session: { dmScope: "per-peer" } } }],
    ["a trusted guest", having({ trusted: ["telegram:88"] }, { sections: CHATS })],
    ["an agent's token", { token: "agent-token" }],
    ["a profile that the plugin's tools are in", withTools({ profile: "minimal" }, { profile: "coding" })],
    [
      "lists that admit the tools",
      withTools({ profile: "minimal", alsoAllow: ["channel-context"] }, { allow: ["channel_*"] }),
    ],
    ["any id, when told to leave OpenClaw out", { args: ["Grocer", "--no-openclaw"] }],
  ])("is content with %s", async (_, situation) => {
    expect(await troubles(situation)).toEqual([]);
  });

  it.each([
    ["no plugin", { sections: { plugins: {} } }, /^fault plugin: .*not installed.*ccw openclaw setup/],
    ["another service", having({ baseUrl: "http://127.0.0.1:1" }), /^fault baseUrl: .*asks http:\/\/127.0.0.1:1,/],
    ["no token", having({ token: undefined }), /^fault token: .*plugin has none/],
    ["an id that no agent can have", { args: ["Grocer"] }, /^fault agent: .*lower-case/],
    ["an agent of another gateway", { sections: { agents: { entries: { main: {} } } } }, /^warning agent: .*only main/],
    [
      "groups in the main session",
      { sections: { session: { groupScope: "main" } } },
      /^warning sessions: .*groupScope per-group/,
    ],
    [
      "a group bound to it",
      { sections: { bindings: [{ session: { groupScope: "main" } }] } },
      /^warning sessions: bindings/,
    ],
    ["one session for all", { sections: { session: { scope: "global" } } }, /^warning sessions: .*scope per-sender/],
    ["a guest in the main session", { sections: CHATS }, /^warning sessions: .*telegram:88 .*dmScope per-channel-peer/],
    [
      "nobody to trust",
      { sections: { channels: CHATS.channels, session: { dmScope: "per-peer" } } },
      /^warning trusted: .*--trust/,
    ],
    ["a plugin without tools", { host: { tools: [] } }, /^warning tools: .*does not offer/],
    [
      "a denied tool",
      withTools({}, { deny: ["*_post"] }),
      /^warning tools: agents.entries.grocer.tools.deny keeps channel_post from/,
    ],
    ["an allow list", withTools({ allow: ["read"] }), /^warning tools: .*add channel-context to tools.allow/],
    ["a reader's token", { token: "reader-token" }, /^warning role: .*role agent/],
    ["a reader's token for sharing", having({ shareChats: ["slack:*"] }, { token: "reader-token" }), /^fault role: /],
    [
      "a chat without the tag",
      having({ shareChats: ["telegram:-5"] }),
      /^fault chat: .*can:post.*grocer chat:telegram:-5 --post/,
    ],
    [
      "a chat without its channel",
      having({ shareChats: ["telegram:-6"] }),
      /^fault chat: .*not associated.*telegram:-6 --post/,
    ],
    ["a pattern without a channel", having({ shareChats: ["discord:*"] }), /^warning chat: .*--share-chat/],
    ["a chat in local mode", having({ shareChats: ["slack:c12"], local: true }), /^fault chat: .*local false/],
    ["waking in local mode", having({ wake: true, local: true }), /^fault wake: .*local false/],
    ["replies without the tag", having({ shareReplies: { grocer: "work" } }), /^fault replies: .*grocer work --post/],
    ["replies into a chat", having({ shareReplies: { grocer: "chat:slack:c12" } }), /^fault replies: .*in private/],
  ])("finds %s", async (_, situation, finding) => {
    expect(await troubles(situation)).toEqual([expect.stringMatching(finding)]);
  });

  it("says who is trusted", async () => {
    const { url } = await serveWithTokens();
    const { env } = fakeOpenClaw({ ...working({ baseUrl: url, trusted: ["telegram:-6"] }), ...CHATS });
    expect((await ccw(["doctor", "--url", url], env)).stdout).toMatch(/^ok +trusted +telegram:77, telegram:-6 /m);
  });

  it.each([
    ["allowConversationAccess", {}],
    ["allowPromptInjection", { allowConversationAccess: true, allowPromptInjection: false }],
  ])("gives the command that sets %s", async (key, hooks) => {
    expect(await troubles({ entry: { hooks } })).toEqual([
      expect.stringContaining(`(openclaw config set plugins.entries.channel-context.hooks.${key} true)`),
      expect.stringMatching(/^fault hook/),
    ]);
  });
});
