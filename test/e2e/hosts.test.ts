// The real hosts, each in a scratch home with an empty environment, against a stand-in model.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { ChannelClient } from "../../src/client/client.ts";
import { startApp } from "../support/app.ts";
import { type Step, startCodingModel } from "../support/coding-model.ts";
import { end, scratchFolder } from "../support/processes.ts";
import { describeNeeding } from "../support/programs.ts";
import { CCW, event } from "../support/service.ts";

const TOKENS = { admin: "admin-token-of-some-length", agent: "agent-token-of-some-length" };
const REFUSED: Step[] = Array(20).fill({ refuse: true });

const HOSTS = {
  "claude-code": {
    command: ["claude", "--allowedTools", "mcp__channel-context"],
    resume: ["--continue"],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "stand-in",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
    }),
    homeFiles: {},
    read: (file_path) => ({ tool: "Read", args: { file_path } }),
    ours: (name, args) => ({ tool: `mcp__channel-context__${name}`, args }),
    delegate: { tool: "Agent", args: { description: "Look", prompt: "Look around", run_in_background: false } },
    report: "Looked.",
  },
  gemini: {
    command: ["gemini", "--model", "gemini-2.5-flash", "--approval-mode", "yolo"],
    resume: ["--resume", "latest"],
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "stand-in" }),
    homeFiles: {
      ".gemini/settings.json": {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
      },
    },
    read: (file_path) => ({ tool: "read_file", args: { file_path } }),
    ours: (name, args) => ({ tool: `mcp_channel-context_${name}`, args }),
    delegate: { tool: "invoke_agent", args: { agent_name: "generalist", prompt: "Look around" } },
    report: { tool: "complete_task", args: { result: { response: "Looked." } } },
  },
};

async function connected(bin: string, name: keyof typeof HOSTS, { agentId = "grocery", hasTokens = false } = {}) {
  const host = HOSTS[name];
  const tokens = Object.entries(hasTokens ? TOKENS : {}).map(([role, token]) => ({ role, token, tenant: "default" }));
  const [service, model, folder] = [await startApp({ tokens }), await startCodingModel(), scratchFolder()];
  onTestFinished(folder.remove);
  const admin = new ChannelClient({ baseUrl: service.url, token: TOKENS.admin });
  await admin.associate(agentId, ["house"], { tags: ["can:post"] });
  await admin.send(event("house", "The budget is spent."));

  const [home, cwd] = [join(folder.path, "home"), join(folder.path, "project")];
  for (const [path, content] of Object.entries({ ...host.homeFiles, "../project/list.txt": "Milk" })) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), JSON.stringify(content));
  }
  const own = { ...(hasTokens && { CCW_TOKEN: TOKENS.agent }), ...(agentId !== "grocery" && { CCW_AGENT: agentId }) };
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: folder.path, ...own, ...host.env(model.url) };
  async function execute(program: string, args: string[]) {
    const child = spawn(program, args, { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
    onTestFinished(() => end(child, "SIGTERM"));
    return (await Promise.all([text(child.stderr), once(child, "close")]))[0];
  }
  await execute(process.execPath, [CCW, "setup", name, "grocery", "--yes", "--url", service.url]);

  return {
    admin,
    list: host.read(join(cwd, "list.txt")),
    missing: host.read(join(cwd, "missing.txt")),
    saying: (content, reply) => () => admin.send(event("house", content)).then(() => reply),
    /** Oldest first. */
    turns: async () => (await admin.history(agentId)).turns.toReversed(),
    /** Gives the requests that the model got. */
    async prompt(prompt: string, script: Step[], more: string[] = []) {
      Object.assign(model, { script: [...script], requests: [] });
      const [program, ...args] = host.command;
      const errors = await execute(join(bin, program), [...args, ...more, "-p", prompt]);
      expect(model.requests, errors).not.toEqual([]);
      return model.requests;
    },
  };
}

const times = (words: string, request: string) => request.split(words).length - 1;

describeNeeding(process.env.HOSTS_BIN, "HOSTS_BIN, a folder that holds claude and gemini", "real hosts", (bin) => {
  it.each(["claude-code", "gemini"])(
    "%s is told at the prompt and between tool calls, and uses the tools",
    async (name) => {
      const { prompt, saying, list, missing, turns, admin } = await connected(bin, name, {
        agentId: "second",
        hasTokens: true,
      });
      const { ours } = HOSTS[name];
      const requests = await prompt("Order the groceries", [
        saying("The card is blocked.", list),
        saying("The shop is closed.", missing),
        ours("channel_read", { query: "budget" }),
        ours("channel_post", { content: "Nothing was ordered." }),
        "Not ordered.",
      ]);
      expect(requests.map((request) => times("budget is spent", request))).toEqual([1, 1, 1, 2, 2]);
      expect(requests.map((request) => times("card is blocked", request))).toEqual([0, 1, 1, 1, 1]);
      expect(times("shop is closed", requests[3])).toBe(1);
      expect(requests[4]).toContain("Posted as #4");
      expect((await admin.getContext("second")).messages[3]).toMatchObject({ senderId: "second" });
      expect(new Set((await turns()).map(({ confirmed }) => confirmed))).toEqual(new Set([true]));
    },
  );

  it.each(["claude-code", "gemini"])("%s loses nothing to a sub-agent or a refusal", async (name) => {
    const { prompt, saying, list, turns } = await connected(bin, name);
    const { delegate, report, resume, ours } = HOSTS[name];
    const script = [delegate, saying("The card is blocked.", list), report, ...REFUSED];
    const [, subAgent, , parent] = await prompt("Order the groceries", script);
    expect(subAgent.includes("budget is spent")).toBe(name === "claude-code");
    expect(parent).toContain("card is blocked");
    const [first, last] = [(await turns())[0], (await turns()).at(-1)];
    expect([first.confirmed, last.confirmed, last.session]).toEqual([true, false, first.session]);

    const retry = [ours("channel_read", { number: 1 }), "Not ordered."];
    const [resumed, searched] = await prompt("Try again", retry, resume);
    expect(resumed).toContain("budget is spent");
    expect(searched).toContain("#1");
    const { confirmed, shown } = (await turns()).at(-1);
    expect([confirmed, shown]).toEqual([true, name === "gemini" ? [1, 2] : [2]]);
  });

  it("claude-code gets a full briefing whole, and again after a compaction", async () => {
    const { prompt, admin, turns } = await connected(bin, "claude-code");
    await admin.send([..."abcdefgh"].map((letter) => event("house", `${letter.repeat(9)} 🍊🍊🍊🍊🍊🍊 `.repeat(99))));
    const [first] = await prompt("Order the groceries", ["Not ordered."]);
    expect(first).toContain(JSON.stringify((await turns())[0].text).slice(1, -1));
    await prompt("/compact", ["<summary>Nothing.</summary>"], ["--continue"]);
    expect((await prompt("Is the budget spent?", ["Yes."], ["--continue"]))[0]).toContain("budget is spent");
  });
});
