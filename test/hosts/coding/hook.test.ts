import { cpSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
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
  async function output(hook_event_name: string, fields = {}, moreEnv = {}) {
    const input = JSON.stringify({ session_id: "s1", hook_event_name, ...fields });
    const { status, stdout } = await ccw(["hook", host, "--agent", "grocery"], { ...env, ...moreEnv }, input);
    expect(status).toBe(0);
    return JSON.parse(stdout || "{}");
  }
  return {
    service,
    output,
    state: join(env.HOME, ".local/state/ccw/hooks"),
    say: (content: string) => service.send(event("house", content)),
    /** Gives what the hook injects. */
    async on(hook_event_name: string, fields = {}, moreEnv = {}): Promise<string> {
      return (await output(hook_event_name, fields, moreEnv)).hookSpecificOutput?.additionalContext ?? "";
    },
  };
}
const outage = async () => ({ CCW_URL: `http://127.0.0.1:${await freePort()}` });

describe("Claude Code", () => {
  it("repeats a text until the model has answered it", async () => {
    const { on } = await session("claude-code");
    expect(await on("UserPromptSubmit")).toContain("budget");
    // This run's answer is no evidence for the text of the run before.
    expect(await on("UserPromptSubmit", {}, await outage())).toContain("[unavailable]");
    await on("Stop");
    expect(await on("UserPromptSubmit")).toContain("budget");
    await on("Stop");
    await on("SessionStart", { source: "resume" });
    expect(await on("UserPromptSubmit")).toBe("");
  });

  it("says an outage once to the model and its person, also in a new session of an agent that was briefed", async () => {
    const { on, output, service } = await session("claude-code");
    await on("UserPromptSubmit");
    await service.app.close();
    const later = { session_id: "s2" };
    expect(await output("UserPromptSubmit", later)).toEqual({
      systemMessage: expect.stringContaining("cannot reach"),
      hookSpecificOutput: expect.objectContaining({ additionalContext: expect.stringContaining("\n[unavailable]") }),
    });
    expect([await output("PostToolBatch", later), await output("UserPromptSubmit", later)]).toEqual([{}, {}]);
  });

  it("does not tell a sub-agent that its parent's requests are its own", async () => {
    const { on, service } = await session("claude-code");
    await service.send({
      ...event("house", "Order the cake."),
      messageType: "COMMAND",
      target: "grocery",
      correlationId: "k",
    });
    const headerIn = (text: string) => /^.*(?=\n> Order the cake)/m.exec(text)[0];
    expect(headerIn(await on("SubagentStart", { agent_id: "helper" }))).not.toMatch(/to you\b/);
    await on("SubagentStop", { agent_id: "helper" });
    expect(headerIn(await on("UserPromptSubmit"))).toMatch(/to you\b/);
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
    expect(await on("PostToolBatch", {}, { CCW_URL: full })).toBe("");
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
    await on("BeforeModel");
    await say("The card is blocked.");
    const texts = await Promise.all([on("AfterTool", TOOL), on("AfterTool", TOOL), on("AfterTool", TOOL)]);
    expect(texts.filter(Boolean)).toEqual([expect.stringContaining("card")]);
    expect(await on("BeforeAgent")).toContain("card");
  });

  it("confirms a run's last text only if the transcript ends in an answer", async () => {
    const { on } = await session("gemini");
    const line = (type: string) => `${JSON.stringify({ id: "1", timestamp: "2026-12-25", type, content: "" })}\n`;
    const ending = (...types: string[]) => ({
      prompt_response: "Looking.",
      transcript_path: scratchFile("chat.jsonl", types.map(line).join("")),
    });
    for (const refused of [{ prompt_response: "[no response text]" }, ending("user", "gemini", "user", "error")]) {
      expect(await on("BeforeAgent")).toContain("budget");
      await on("AfterAgent", refused);
    }
    expect(await on("BeforeAgent")).toContain("budget");
    await on("AfterAgent", ending("user", "gemini", "info"));
    expect(await on("BeforeAgent")).toBe("");
  });

  it("gives all again once a request holds a new summary", async () => {
    const { on } = await session("gemini");
    const summarised = { llm_request: { messages: [{ content: "<state_snapshot>Shopping.</state_snapshot>" }] } };
    await on("BeforeAgent");
    for (const expected of [expect.stringContaining("budget"), ""]) {
      await on("BeforeModel", summarised);
      expect(await on("AfterTool", TOOL)).toEqual(expected);
    }
  });

  it("still takes AfterModel, which released entries name, for an answer", async () => {
    const { on } = await session("gemini");
    await on("AfterTool", TOOL);
    await on("AfterModel");
    expect(await on("BeforeAgent")).toBe("");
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

  it("open as the released hook wrote them", async () => {
    const { on, state } = await session("claude-code");
    cpSync(new URL("released-sessions", import.meta.url), state, { recursive: true });
    const requests = [];
    const url = await standIn(async (request, reply) => {
      requests.push([request.url, await text(request)]);
      reply.end(JSON.stringify({ turnId: null, text: "" }));
    });
    await on("PostToolBatch", {}, { CCW_URL: url });
    const { after } = JSON.parse(requests[1][1]);
    expect(requests[0][0]).toBe(`/channel-context/grocery/turns/${after}/confirm`);
    expect(JSON.parse(requests[1][1])).toMatchObject({ after: expect.stringMatching(/-1$/), fresh: false });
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
    [["vim"], PROMPT, "usage: ccw hook"],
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
