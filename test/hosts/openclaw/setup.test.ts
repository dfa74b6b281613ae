import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFile } from "../../cli/ccw.ts";
import { ccw } from "../../cli/run.ts";
import { serve } from "../../client/service.ts";
import { BUILT_PLUGIN } from "../../support/openclaw.ts";
import { freePort } from "../../support/processes.ts";
import { fakeOpenClaw, serveWithTokens, working } from "./fake-openclaw.ts";

const TOKEN = "a-reader-token-for-tests";
const WORKING = working({ baseUrl: "http://127.0.0.1:9000" });
const setup = (env, ...flags) => ccw(["openclaw", "setup", ...flags], { CCW_ADMIN_TOKEN: "", ...env });

describe("ccw openclaw setup", () => {
  it("says so when openclaw is not on PATH", async () => {
    expect(await setup({}, "--yes")).toMatchObject({ status: 1, stderr: expect.stringContaining("not on PATH") });
  });

  it("hands over the token on standard input only, and starts no allow list", async () => {
    const openclaw = fakeOpenClaw(WORKING);
    const { status, stdout } = await setup({ ...openclaw.env, CCW_TOKEN: TOKEN }, "--yes");
    const patch = { plugins: { entries: { "channel-context": { config: { token: TOKEN } } } } };
    expect(openclaw.writes()).toEqual([{ args: "config patch --stdin", input: JSON.stringify(patch) }]);
    expect(stdout).not.toContain(TOKEN);
    expect(status).toBe(0);
  });

  it("switches waking on only when told to", async () => {
    const openclaw = fakeOpenClaw(WORKING);
    await setup(openclaw.env, "--yes");
    await setup(openclaw.env, "--wake", "--yes");
    expect(openclaw.patches()).toEqual([{ wake: true }]);
  });

  it("replaces another build of the plugin, and keeps its address", async () => {
    const openclaw = fakeOpenClaw(WORKING, { rootDir: dirname(scratchFile("index.js", "an older build")) });
    await setup(openclaw.env, "--yes");
    expect(openclaw.writes()).toMatchObject([{ args: expect.stringContaining(`plugins install ${BUILT_PLUGIN}`) }]);
  });

  it.each([
    [{ deny: ["channel-context"] }, "plugins.deny"],
    [{ enabled: false }, "plugins.enabled"],
  ])("does not lift the ban in %j", async (plugins, cause) => {
    const openclaw = fakeOpenClaw({ plugins });
    expect(await setup(openclaw.env, "--yes")).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(openclaw.writes()).toEqual([]);
  });

  it("gives OpenClaw's refusal in one line, without the token", async () => {
    const openclaw = fakeOpenClaw(WORKING, { refusesPatch: true });
    const { status, stderr } = await setup({ ...openclaw.env, CCW_TOKEN: TOKEN }, "--yes");
    expect(stderr).toMatch(/^ccw: "openclaw config patch" failed: Invalid: .*\n$/);
    expect(stderr).not.toContain(TOKEN);
    expect(status).toBe(1);
  });

  it("says what OpenClaw finds wrong with its configuration", async () => {
    const answer = { error: { message: "Invalid config" }, issues: [{ path: "agents", message: "Unknown key" }] };
    const program = scratchFile("openclaw", `#!/bin/sh\necho '${JSON.stringify(answer)}'\nexit 1`);
    expect((await setup({ PATH: dirname(program) })).stderr).toContain("Invalid config; agents: Unknown key");
  });

  it("fails when the hook is still not registered afterwards", async () => {
    const { status, stderr } = await setup(fakeOpenClaw({}).env, "--yes");
    expect(stderr).toContain("not registered");
    expect(status).toBe(1);
  });
});

describe("ccw openclaw setup --trust", () => {
  const admitting = (...allowFrom) => ({ ...WORKING, channels: { telegram: { allowFrom } } });

  it("adds an id, says who is trusted, and points to dmScope while a guest shares the main session", async () => {
    const openclaw = fakeOpenClaw({ ...admitting(77, 88), commands: { ownerAllowFrom: ["telegram:77"] } });
    const { stdout, stderr } = await setup(openclaw.env, "--trust", "telegram:-5", "--yes");
    expect(openclaw.patches()).toEqual([{ trusted: ["telegram:-5"] }]);
    expect(stdout).toContain("Trusted: telegram:77, telegram:-5 ");
    expect(stderr).toMatch(/telegram:88 .*session.dmScope per-channel-peer/);
  });

  it("keeps the trust of a person who had it by being alone on an allow list", async () => {
    const openclaw = fakeOpenClaw(admitting(77));
    await setup(openclaw.env, "--trust", "telegram:-5", "--yes");
    expect(openclaw.patches()).toEqual([{ trusted: ["telegram:77", "telegram:-5"] }]);
  });

  it("is suggested when nobody is trusted", async () => {
    expect((await setup(fakeOpenClaw(admitting(77, 88)).env)).stderr).toMatch(/nobody is trusted.*--trust/);
  });
});

describe("ccw openclaw setup, for a team or a chat,", () => {
  it("without a terminal or --yes, shows the changes and makes none", async () => {
    const { url, client } = await serve();
    const openclaw = fakeOpenClaw({});
    const { status, stdout, stderr } = await setup(openclaw.env, "--url", url, "--team", "home");
    expect(stdout).toMatch(/hooks.allowConversationAccess to true.*let main read and post on home/s);
    expect(stderr).toContain("--yes");
    expect([status, openclaw.writes(), await client.getAssociation("main")]).toEqual([2, [], null]);
  });

  it("lets every agent post at the service that the plugin asks, keeps their grants, and then has nothing to do", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["home"], { tags: ["role:buyer"] });
    const { env } = fakeOpenClaw(working({ baseUrl: url }));
    expect((await setup(env, "--team", "home", "--yes")).stdout).toMatch(/^\[1\/2\] .*grocer.*^\[2\/2\] .*planner/ms);
    expect((await client.listAssociations()).associations).toMatchObject([
      { agentId: "grocer", tagsByChannel: { home: expect.arrayContaining(["role:buyer", "can:post"]) } },
      { agentId: "planner", tagsByChannel: { home: ["can:post"] } },
    ]);
    expect((await setup(env, "--team", "home")).stdout).toContain("Nothing to change");
  });

  it("adds a chat to those that are shared, and gives the agents its channel", async () => {
    const { url, client } = await serve();
    const openclaw = fakeOpenClaw(working({ baseUrl: url, shareChats: ["slack:C12"] }));
    await setup(openclaw.env, "--share-chat", "telegram:-5", "--yes");
    expect(openclaw.patches()).toEqual([{ shareChats: ["slack:C12", "telegram:-5"] }]);
    expect((await client.getAssociation("planner")).tagsByChannel).toEqual({ "chat:telegram:-5": ["can:post"] });
  });

  it.each([
    ["--share-chat", "-100500"],
    ["--share-chat", "telegram:*"],
    ["--share-chat", "telegram:77"],
    ["--share-chat", "chat:telegram:-5"],
    ["--team", "chat:telegram:-5"],
    ["--team", " "],
    ["--trust", "4242"],
    ["--trust", "telegram:*"],
    ["--trust", "telegram:@maria"],
  ])("refuses %s %s", async (flag, value) => {
    expect(await setup({}, `${flag}=${value}`)).toMatchObject({ status: 2, stderr: expect.stringContaining(flag) });
  });

  it.each([
    ["the service is down", {}, /cannot reach/],
    ["the plugin is local", { local: true }, /local/],
  ])("changes nothing when %s", async (_, settings, reason) => {
    const openclaw = fakeOpenClaw(working({ baseUrl: `http://127.0.0.1:${await freePort()}`, ...settings }));
    expect((await setup(openclaw.env, "--share-chat", "telegram:-5", "--yes")).stderr).toMatch(reason);
    expect(openclaw.writes()).toEqual([]);
  });

  it("warns of settings that keep the tools from an agent, or let groups into its main session", async () => {
    const { url } = await serve();
    const config = { ...working({ baseUrl: url }), tools: { profile: "minimal" }, session: { groupScope: "main" } };
    const { status, stderr } = await setup(fakeOpenClaw(config).env, "--team", "home", "--yes");
    expect(stderr).toMatch(/groupScope.*minimal keeps channel_read and channel_post from grocer/s);
    expect(status).toBe(0);
  });

  it.each([
    [
      "an agent's token",
      { CCW_TOKEN: "agent-token", CCW_ADMIN_TOKEN: "admin-token" },
      "old",
      [{ token: "agent-token" }],
    ],
    ["an admin's if it has none", { CCW_TOKEN: "admin-token" }, undefined, [{ token: "admin-token" }]],
    ["no admin's in place of its own", { CCW_TOKEN: "admin-token" }, "old", []],
    ["no provisioner's", { CCW_TOKEN: "provisioner-token" }, "old", []],
  ])("gives the plugin %s", async (_, tokens, token, patches) => {
    const { url, client } = await serveWithTokens();
    const openclaw = fakeOpenClaw(working({ baseUrl: url, token }));
    expect((await setup({ ...openclaw.env, ...tokens }, "--team", "home", "--yes")).status).toBe(0);
    expect(openclaw.patches()).toEqual(patches);
    expect((await client.getContext("grocer")).messages).toEqual([]);
  });

  it.each([
    [{ CCW_TOKEN: "agent-token" }, /CCW_ADMIN_TOKEN/],
    [{ CCW_ADMIN_TOKEN: "admin-token" }, /role agent/],
    [{ CCW_ADMIN_TOKEN: "admin-token", CCW_TOKEN: "reader-token" }, /role agent/],
    [{ CCW_ADMIN_TOKEN: "admin-token", CCW_TOKEN: "grocer-token" }, /add planner to the token's "agents"/],
  ])("changes nothing with %j, and says what is missing", async (tokens, advice) => {
    const { url, client } = await serveWithTokens();
    const openclaw = fakeOpenClaw(working({ baseUrl: url }));
    const result = await setup({ ...openclaw.env, ...tokens }, "--team", "home", "--yes");
    expect(result).toMatchObject({ status: 4, stderr: expect.stringMatching(advice) });
    expect([openclaw.writes(), await client.getAssociation("grocer")]).toEqual([[], null]);
  });
});
