import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { ccw, scratchFile } from "../cli/ccw.ts";
import { AGENT, BUILT_PLUGIN, findOpenClaw, NEEDS_OPENCLAW, OpenClaw } from "../support/openclaw.ts";
import { freePort } from "../support/processes.ts";
import { describeNeeding } from "../support/programs.ts";
import { serve } from "../support/serve.ts";
import { event } from "../support/service.ts";

// OpenClaw takes tens of seconds to start, so each suite has one, and its tests run in order.
vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

const [ADMIN, READER] = ["an-admin-token-for-tests", "a-reader-token-for-tests"];
const BUDGET = "The budget is spent until the 1st.";
const copies = (text, part) => text.split(part).length - 1;

/** Each test starts its own service, at the one address that the plugin knows. */
async function serveCase(port, ...contents) {
  const tokens = scratchFile("tokens.json", JSON.stringify([{ token: READER, role: "reader", agents: [AGENT] }]));
  const service = await serve({ CCW_PORT: String(port), CCW_ADMIN_TOKEN: ADMIN, CCW_TOKENS_FILE: tokens });
  await service.client.associate(AGENT, ["observe"]);
  await service.client.send(contents.map((content) => event("observe", content)));
  return service;
}

describeNeeding(findOpenClaw(), NEEDS_OPENCLAW, "a real OpenClaw, set up by command", (found) => {
  let openclaw: OpenClaw;
  let port: number;
  const run = (...args) => ccw(args, { ...openclaw.env, CCW_URL: `http://127.0.0.1:${port}`, CCW_TOKEN: READER });

  beforeAll(async () => {
    port = await freePort();
    openclaw = new OpenClaw(found);
    const entry = { hooks: { allowPromptInjection: false }, config: { timeoutMs: 10_000 } };
    await openclaw.configure({ allow: ["openai"], entries: { "channel-context": entry } });
  });
  afterAll(() => openclaw.remove());

  it("is told by doctor that the plugin is missing", async () => {
    await serveCase(port, BUDGET);
    const { status, stdout } = await run("doctor", AGENT);
    expect(stdout).toMatch(/^fault +plugin .*not installed.*\n +Fix: ccw openclaw setup/m);
    expect(status).toBe(1);
  });

  it("gets the plugin, its permissions and its token from setup, and keeps its other settings", async () => {
    const { status, stdout, stderr } = await run("openclaw", "setup", "--yes");
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout).toContain("allowConversationAccess");
    expect(stdout).not.toContain(READER);
    expect(openclaw.savedPlugins().allow).toEqual(["openai", "channel-context"]);
    expect(openclaw.savedPlugins().entries["channel-context"]).toEqual({
      enabled: true,
      hooks: { allowConversationAccess: true, allowPromptInjection: true },
      config: { timeoutMs: 10_000, baseUrl: `http://127.0.0.1:${port}`, token: READER },
    });
  });

  it("is left as it is by a second setup", async () => {
    const before = openclaw.savedPlugins();
    const { status, stdout } = await ccw(["openclaw", "setup", "--yes"], openclaw.env);
    expect(stdout).toContain("Nothing to change");
    expect(status).toBe(0);
    expect(openclaw.savedPlugins()).toEqual(before);
  });

  it("then passes doctor", async () => {
    await serveCase(port, BUDGET);
    const { status, stdout } = await run("doctor", AGENT);
    expect(stdout).toMatch(/^ok +hook /m);
    expect(stdout).toMatch(/^ok +baseUrl /m);
    expect(status).toBe(0);
  });

  it("shows the model a message as new, then once on each later turn, under an unchanged system prompt", async () => {
    await openclaw.startGateway();
    const { client } = await serveCase(port, BUDGET);
    await client.send([event("elsewhere", "Another case."), event("observe", "Private.", { target: "planner" })]);

    const first = await openclaw.turn("main", "Good morning.");
    expect(first.conversation).toMatch(/^New:\n.*\n> The budget is spent/m);
    expect(first.conversation).not.toMatch(/Another case|Private\./);
    expect(first.system).not.toContain(BUDGET);
    for (const message of ["Order milk.", "And eggs.", "Thank you."]) {
      const later = await openclaw.turn("main", message);
      expect(later.conversation).toMatch(/^Earlier:\n.*\n> The budget is spent/m);
      expect(copies(later.conversation, BUDGET)).toBe(1);
      expect(later.system).toBe(first.system);
    }
  });

  it("starts again after a session reset, and keeps the case out of group chats", async () => {
    await serveCase(port, BUDGET);
    await openclaw.turn("errand", "Before the reset.");
    await openclaw.resetSession("errand");
    expect((await openclaw.turn("errand", "After the reset.")).conversation).toMatch(/^New:\n.*\n> The budget/m);

    const group = await openclaw.turn("telegram:group:42", "What do the others say?");
    expect(group.system + group.conversation).not.toContain(BUDGET);
  });

  it("goes on while the service is down, and tells the model of the restart", async () => {
    const service = await serveCase(port, BUDGET);
    await openclaw.turn("outage", "Before the outage.");
    await service.stop();
    expect((await openclaw.turn("outage", "During the outage.")).conversation).not.toContain("<channel-context>");

    await serveCase(port, "Milk is back.", "Eggs are back.");
    const { conversation } = await openclaw.turn("outage", "After the outage.");
    expect(conversation).toMatch(/^\[restart\].*^New:.*Milk is back.*Eggs are back/ms);
  });
});

describeNeeding(findOpenClaw(), NEEDS_OPENCLAW, "a real OpenClaw, set by hand to delta and system", (found) => {
  let openclaw: OpenClaw;
  let port: number;

  beforeAll(async () => {
    port = await freePort();
    openclaw = new OpenClaw(found);
    const baseUrl = `http://127.0.0.1:${port}`;
    const config = { baseUrl, token: READER, timeoutMs: 10_000, mode: "delta", placement: "system" };
    await openclaw.configure({
      load: { paths: [BUILT_PLUGIN] },
      allow: ["channel-context"],
      entries: { "channel-context": { enabled: true, hooks: { allowConversationAccess: true }, config } },
    });
    await openclaw.startGateway();
  });
  afterAll(() => openclaw.remove());

  it("shows the model each message in one system prompt only", async () => {
    const { client } = await serveCase(port, BUDGET);
    const first = await openclaw.turn("main", "Good morning.");
    expect(first.system).toContain(BUDGET);
    expect(first.conversation).not.toContain(BUDGET);

    await client.send(event("observe", "A refund came in."));
    const second = await openclaw.turn("main", "Order milk.");
    expect(second.system).toContain("A refund came in.");
    expect(second.system + second.conversation).not.toContain(BUDGET);
  });

  it("skips one turn after a restart, and gives the notice and the messages in the next", async () => {
    const service = await serveCase(port, BUDGET);
    await openclaw.turn("outage", "Before the restart.");
    await service.stop();
    await serveCase(port, "Milk is back.", "Eggs are back.");

    expect((await openclaw.turn("outage", "The skipped turn.")).system).not.toContain("<channel-context>");
    expect((await openclaw.turn("outage", "The next turn.")).system).toMatch(/^\[restart\].*Milk is back.*Eggs/ms);
  });
});
