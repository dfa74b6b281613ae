import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { ccw } from "../cli/ccw.ts";
import { findOpenClaw, NEEDS_OPENCLAW, OpenClaw } from "../support/openclaw.ts";
import { OWNER } from "../support/openclaw-telegram.ts";
import { freePort, scratchFolder, until } from "../support/processes.ts";
import { describeNeeding } from "../support/programs.ts";
import { event, launchService, type RunningService } from "../support/service.ts";

// OpenClaw takes tens of seconds to start, so there is one gateway, and the tests run in order.
vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

const [ADMIN, AGENTS] = ["an-admin-token-for-tests", "an-agent-token-for-tests"];
const [SHARED, UNSHARED] = [-5, -6];
const BUDGET = "The budget is spent until the 1st.";
const READ = { tool: "channel_read", args: {} };
const post = (args) => ({ tool: "channel_post", args });
const spawn = (task, rest = {}) => ({ tool: "sessions_spawn", args: { task, ...rest } });
const isNew = (words) => new RegExp(`^New:$.*^> ${words}`, "ms");

describeNeeding(findOpenClaw(), NEEDS_OPENCLAW, "a real OpenClaw with two agents", (found) => {
  let openclaw: OpenClaw;
  let service: RunningService;
  const run = (...args) =>
    ccw(args, { ...openclaw.env, CCW_URL: service.url, CCW_TOKEN: AGENTS, CCW_ADMIN_TOKEN: ADMIN });
  const held = async () => (await service.client.getContext("grocer")).messages.map(({ content }) => content);
  const isHeld = (words) => until(`"${words}"`, async () => (await held()).includes(words));

  beforeAll(async () => {
    const folder = scratchFolder();
    const tokens = join(folder.path, "tokens.json");
    writeFileSync(tokens, JSON.stringify([{ token: AGENTS, role: "agent", agents: ["finance", "grocer"] }]));
    service = await launchService({ CCW_ADMIN_TOKEN: ADMIN, CCW_TOKENS_FILE: tokens });
    openclaw = new OpenClaw(found, ["finance", "grocer"]);
    const entry = { hooks: { allowPromptInjection: false }, config: { timeoutMs: 10_000 } };
    await openclaw.configure({
      tools: { profile: "coding" },
      plugins: { allow: ["telegram"], entries: { "channel-context": entry } },
    });
    return folder.remove;
  });
  afterAll(() => Promise.all([openclaw.remove(), service.stop()]));

  it("gets the plugin, a team and a shared chat from one command, and keeps its other settings", async () => {
    const { status, stdout, stderr } = await run(
      "openclaw",
      "setup",
      "--team",
      "home",
      "--share-chat",
      `telegram:${SHARED}`,
      "--yes",
    );
    expect(status).toBe(0);
    expect(stderr).toMatch(/^ccw: warning: session\.dmScope .*telegram:88.*\n$/);
    expect(stdout).not.toContain(AGENTS);
    const { allow, entries } = openclaw.savedConfig().plugins;
    expect(allow).toEqual(["telegram", "channel-context"]);
    expect(entries["channel-context"]).toEqual({
      enabled: true,
      hooks: { allowConversationAccess: true, allowPromptInjection: true },
      config: { timeoutMs: 10_000, baseUrl: service.url, token: AGENTS, shareChats: [`telegram:${SHARED}`] },
    });
  });

  it("lets one agent post and shows the other, with a SecretRef for the token and a proxy that is dead", async () => {
    openclaw.editConfig(({ plugins, agents }) => {
      agents.entries.finance.tools = { allow: ["channel_post"] };
      const token = { source: "env", provider: "default", id: "CHANNEL_TOKEN" };
      Object.assign(plugins.entries["channel-context"].config, { token, shareReplies: { finance: "home" } });
    });
    await openclaw.startGateway({ CHANNEL_TOKEN: AGENTS, HTTP_PROXY: `http://127.0.0.1:${await freePort()}` });

    const posted = await openclaw.turn(
      "finance",
      "main",
      "Warn the others.",
      post({ content: BUDGET }),
      "I warned them.",
    );
    expect(posted.toolResults).toContain("Posted as #1");
    await isHeld("I warned them.");
    const told = await openclaw.turn("grocer", "main", "Good morning.", READ, "Hello.");
    expect(told.conversation).toMatch(isNew(BUDGET));
    expect(told.toolResults).toContain(BUDGET);
    expect(told.system).not.toContain(BUDGET);

    const later = await openclaw.turn("grocer", "main", "Order milk.");
    expect(later.conversation).toMatch(/^Earlier:$.*^> The budget/ms);
    expect(later.conversation.split(BUDGET)).toHaveLength(2);
    expect(later.system).toBe(told.system);
  });

  it("passes doctor", async () => {
    const { status, stdout } = await run("doctor", "grocer");
    for (const check of ["hook", "baseUrl", "tools", "role"]) expect(stdout).toMatch(new RegExp(`^ok +${check} `, "m"));
    expect(status).toBe(0);
  });

  it("loses nothing to a turn that the provider refuses, and records what the model got", async () => {
    await service.client.send(event("home", "No fish."));
    await expect(openclaw.turn("grocer", "main", "Order dinner.", { refuse: true })).rejects.toThrow("400");
    const { conversation } = await openclaw.turn("grocer", "main", "Try again.");
    expect(conversation).toMatch(isNew("No fish."));
    const [answered, refused] = await until("the confirmation", async () => {
      const { turns } = await service.client.history("grocer");
      return turns[0].confirmed && turns;
    });
    expect(conversation).toContain(answered.text);
    expect(refused.confirmed).toBe(false);
  });

  it("starts again after a reset", async () => {
    await openclaw.chat("grocer", OWNER, "Before the reset.", "Said in private.");
    openclaw.telegram.deliver("grocer", OWNER, "/new");
    await until("the reset", () => openclaw.telegram.written.some((call) => call.includes("New session")), 120_000);
    expect((await openclaw.turn("grocer", "main", "After the reset.")).conversation).toMatch(isNew(BUDGET));
  });

  it("lets two bots in a shared group see each other, and nothing of the team", async () => {
    await openclaw.chat("finance", SHARED, "What is left?", "Twelve euros");
    await isHeld("Twelve euros");
    const moves = [READ, post({ channel: "home", content: "Carried out of the group" }), "Rice then"];
    const { conversation, toolResults } = await openclaw.chat("grocer", SHARED, "What do we eat?", ...moves);
    expect(conversation).toMatch(isNew("Twelve euros"));
    expect(toolResults).toContain("Twelve euros");
    expect(conversation + toolResults).not.toContain(BUDGET);
    await isHeld("Rice then");
    expect((await held()).join()).not.toMatch(/Carried out|in private|What is left/);
  });

  it("gives a sub-agent what the session that started it may have", async () => {
    openclaw.model.play("Look around", [READ, "Nothing there."]);
    const inGroup = await openclaw.chat("grocer", UNSHARED, "Delegate.", spawn("Look around"), "Delegated");
    const child = await until(
      "the sub-agent's tool call",
      () => openclaw.model.asked("Look around").find(({ toolResults }) => toolResults),
      120_000,
    );
    expect(child.toolResults).toContain("from this conversation");
    expect(inGroup.conversation + child.conversation).not.toContain("<channel-context>");

    await openclaw.turn("grocer", "slack:channel:c1", "Delegate openly.", spawn("Look again", { visible: true }));
    expect((await openclaw.requestWith("Look again")).conversation).not.toContain("<channel-context>");
    await openclaw.turn("grocer", "errand", "Delegate in private.", spawn("Look once more"));
    expect((await openclaw.requestWith("Look once more")).conversation).toMatch(isNew(BUDGET));
  });

  it("names channel_read for what did not fit, in a first turn too, if the agent has it", async () => {
    await service.client.send(
      Array.from({ length: 80 }, (_, n) => event("home", `Parcel ${n}: ${String(n ** 7).repeat(20)}`)),
    );
    expect((await openclaw.turn("grocer", "parcels", "Any parcels?")).conversation).toMatch(
      /^\[omitted\].*channel_read/m,
    );
    const { conversation } = await openclaw.turn("finance", "parcels", "Any parcels for us?");
    expect(conversation).toMatch(/^\[omitted\]/m);
    expect(conversation).not.toContain("channel_read");
  });

  it("tells the model that the service is down, and then of its restart", async () => {
    await service.stop();
    expect((await openclaw.turn("grocer", "main", "During the outage.")).conversation).toMatch(/^\[unavailable\]/m);
    service = await launchService({ CCW_PORT: String(service.port) });
    await service.client.associate("grocer", ["home"]);
    await service.client.send(event("home", "Milk is back."));
    expect((await openclaw.turn("grocer", "main", "After the outage.")).conversation).toMatch(
      /^\[restart\].*Milk is back/ms,
    );
  });

  it("takes new settings while it runs, and goes on from where it was", async () => {
    await openclaw.reconfigure(({ plugins }) => {
      Object.assign(plugins.entries["channel-context"].config, { mode: "delta", placement: "system" });
    });
    await service.client.send(event("home", "A refund came in."));
    const { system, conversation } = await openclaw.turn("grocer", "main", "After the edit.");
    expect(system).toMatch(isNew("A refund came in."));
    expect(system + conversation).not.toContain("Milk is back.");
  });
});
