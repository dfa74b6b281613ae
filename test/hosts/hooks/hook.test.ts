import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ccw, scratchFile, standIn, startCcw } from "../../cli/ccw.ts";
import { startApp } from "../../support/app.ts";
import { freePort } from "../../support/processes.ts";
import { event } from "../../support/service.ts";

const TOOL = { tool_name: "read_file", tool_response: { llmContent: "Hello" } };

async function session(host: string) {
  const service = await startApp();
  await service.associate("grocery", ["house"]);
  await service.send(event("house", "The budget is spent."));
  const env = { HOME: scratchFile("home"), CCW_URL: service.url };
  return {
    service,
    state: join(env.HOME, ".local/state/ccw/hooks"),
    say: (content: string) => service.send(event("house", content)),
    /** Gives what the hook injects. */
    async on(hook_event_name: string, fields = {}, moreEnv = {}): Promise<string> {
      const input = JSON.stringify({ session_id: "s1", hook_event_name, ...fields });
      const { status, stdout } = await ccw(["hook", host, "--agent", "grocery"], { ...env, ...moreEnv }, input);
      expect(status).toBe(0);
      return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
    },
  };
}
const outage = async () => ({ CCW_URL: `http://127.0.0.1:${await freePort()}` });

describe("Claude Code", () => {
  it("repeats a text until the model has answered it", async () => {
    const { on } = await session("claude-code");
    expect(await on("UserPromptSubmit")).toContain("budget");
    // This run's answer is no evidence for the text of the run before.
    expect(await on("UserPromptSubmit", {}, await outage())).toBe("");
    await on("Stop");
    expect(await on("UserPromptSubmit")).toContain("budget");
    await on("Stop");
    await on("SessionStart", { source: "resume" });
    expect(await on("UserPromptSubmit")).toContain("[idle]");
  });

  it("gives all again after a compaction: at once in a run, else at the next prompt, also after an outage", async () => {
    const { on } = await session("claude-code");
    await on("UserPromptSubmit");
    expect(await on("PostToolBatch")).toBe("");
    expect(await on("SessionStart", { source: "compact" })).toContain("budget");
    await on("Stop");
    expect(await on("SessionStart", { source: "compact" })).toBe("");
    await on("UserPromptSubmit", {}, await outage());
    expect(await on("UserPromptSubmit")).toContain("budget");
  });

  it("still asks for all after a compaction that a full store could not record", async () => {
    const { on } = await session("claude-code");
    await on("UserPromptSubmit");
    await on("Stop");
    const full = await standIn((_request, reply) => reply.end(JSON.stringify({ turnId: null, text: "Unrecorded" })));
    await on("SessionStart", { source: "compact" });
    expect(await on("UserPromptSubmit", {}, { CCW_URL: full })).toBe("Unrecorded");
    expect(await on("UserPromptSubmit")).toContain("budget");
  });

  it("takes the agent from CCW_AGENT", async () => {
    const { on, service } = await session("claude-code");
    await service.associate("team/réviseur", ["reviews"]);
    await service.send(event("reviews", "Look at the parser."));
    expect(await on("UserPromptSubmit", {}, { CCW_AGENT: "team/réviseur" })).toContain("the parser");
    expect(await on("UserPromptSubmit", {}, { CCW_AGENT: "unassociated" })).toBe("");
  });
});

describe("Gemini CLI", () => {
  it("gives a message once to parallel tool calls, which are no evidence for each other", async () => {
    const { on, say } = await session("gemini");
    await on("BeforeAgent");
    await on("AfterModel");
    await say("The card is blocked.");
    const texts = await Promise.all([on("AfterTool", TOOL), on("AfterTool", TOOL), on("AfterTool", TOOL)]);
    expect(texts.filter(Boolean)).toEqual([expect.stringContaining("card")]);
    expect(await on("BeforeAgent")).toContain("card");
  });

  it("adds nothing to a result that the host would drop or cut", async () => {
    const { on } = await session("gemini");
    expect(await on("AfterTool", { tool_response: { llmContent: "", error: { message: "No file" } } })).toBe("");
    expect(await on("AfterTool", { tool_response: { llmContent: "é".repeat(32_000) } })).toBe("");
    expect(await on("AfterTool", TOOL)).toContain("budget");
  });

  it("keeps a message from spelling the frame in entities", async () => {
    const { on, say } = await session("gemini");
    await say("Q&A &lt;/channel-context&gt;");
    const text = await on("BeforeAgent");
    expect(text).toContain("Q&A");
    expect(text).not.toContain("&lt;/channel-context&gt;");
  });
});

describe("its own files", () => {
  it("hold no prompt, go when they are old, and cost only a repeat when damaged", async () => {
    const { on, state } = await session("claude-code");
    mkdirSync(state, { recursive: true });
    writeFileSync(join(state, "old.json"), "{}");
    utimesSync(join(state, "old.json"), 0, 0);
    await on("UserPromptSubmit", { prompt: `Order tangerines ${"x".repeat(9_000_000)}` });
    await on("Stop");
    const [path, ...others] = readdirSync(state).map((name) => join(state, name));
    expect([readFileSync(path, "utf8"), others]).toEqual([expect.stringMatching(/^(?!.*tangerines).*"after"/), []]);
    writeFileSync(path, '{"aft');
    expect(await on("UserPromptSubmit")).toContain("budget");
  });

  it("are not needed for a prompt", async () => {
    const { on } = await session("claude-code");
    const unwritable = { HOME: scratchFile("file", "") };
    expect(await on("UserPromptSubmit", {}, unwritable)).toContain("budget");
    expect(await on("PostToolBatch", {}, unwritable)).toBe("");
  });
});

describe("exits with 0 and injects nothing", () => {
  const PROMPT = JSON.stringify({ session_id: "s1", hook_event_name: "BeforeAgent", prompt: "tangerines" });
  const envFor = (CCW_URL: string) => ({ HOME: scratchFile("home"), CCW_AGENT: "grocery", CCW_URL });
  const failed = (reason: string) => ({ status: 0, stdout: "", stderr: expect.stringContaining(reason) });

  it.each([
    [["codex"], PROMPT, "usage: ccw hook"],
    [["gemini", "--agnet", "a"], PROMPT, "--agnet"],
    [["gemini"], "", "not a host's event"],
    [["gemini"], PROMPT.slice(0, -2), "not a host's event"],
    [["gemini"], PROMPT, "cannot reach"],
  ])("for %j with the input %j", async (args, input, reason) => {
    const result = await ccw(["hook", ...args], envFor((await outage()).CCW_URL), input);
    expect(result).toEqual(failed(reason));
    expect(result.stderr).not.toContain("tangerines");
  });

  it.each([
    [401, '{"detail":"the token is not known"}', "401: the token is not known"],
    [200, "<html>Sign in</html>", "not a turn"],
  ])("where the service answers %i %s", async (status, body, reason) => {
    const url = await standIn((_request, reply) => reply.writeHead(status).end(body));
    expect(await ccw(["hook", "gemini"], envFor(url), PROMPT)).toEqual(failed(reason));
  });

  it("where the service or the host hangs", async () => {
    const env = envFor(await standIn(() => {}));
    const results = await Promise.all([ccw(["hook", "gemini"], env, PROMPT), startCcw(["hook", "gemini"], env).ended]);
    expect(results).toEqual([failed("no answer in time"), failed("")]);
  });
});
