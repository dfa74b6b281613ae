import { cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { standIn } from "../../cli/ccw.ts";
import { startApp } from "../../support/app.ts";
import { write } from "../../support/coding-repository.ts";
import { describeWithGit, openShop } from "./team.ts";

describeWithGit("a team's worktrees", () => {
  describe("a team's agents", () => {
    it("are one for each host and worktree, the same in a subfolder, a submodule and through a link", async () => {
      const { setUp, hook, agents, main, at, addWorktree, addRepository, git, service } = await openShop();
      await setUp("claude-code");
      await setUp("codex");
      git(main, "-c", "protocol.file.allow=always", "submodule", "add", addRepository("library"), "vendor");
      symlinkSync(main, at("link"));
      for (const folder of [main, join(main, "src"), join(main, "vendor"), at("link")]) await hook("codex", folder);
      expect(await agents()).toEqual([expect.stringMatching(/^codex-shop-[0-9a-f]{6}$/)]);
      await hook("claude-code", main, { hook_event_name: "SessionStart" });
      await hook("codex", addWorktree("elsewhere/shop"));
      await hook("codex", addWorktree("Zoë's UI"));
      const names = (await agents()).map((name) => name.slice(0, -7)).toSorted();
      expect(names).toEqual(["claude-code-shop", "codex-shop", "codex-shop", "codex-zoë-s-ui"]);
      const { tagsByChannel } = (await service.call("GET", `/associations/${(await agents())[0]}`)).json;
      expect(tagsByChannel).toEqual({ shop: ["can:post"] });
    });

    it("never share a name with a copy of the repository", async () => {
      const { setUp, hook, agents, main, at } = await openShop();
      await setUp("codex");
      cpSync(main, at("copy/shop"), { recursive: true });
      for (const folder of [main, at("copy/shop")]) await hook("codex", folder);
      expect(await agents()).toHaveLength(2);
    });

    it("take CCW_AGENT from Claude Code and not from Codex, and stay who they are when Claude Code changes folder", async () => {
      const { setUp, hook, agents, main, at } = await openShop();
      await setUp("claude-code");
      await setUp("codex");
      await hook("claude-code", at("home"), {}, { CCW_AGENT: "tester", CLAUDE_PROJECT_DIR: main });
      await hook("codex", main, {}, { CCW_AGENT: "other" });
      expect(await agents()).toEqual([expect.stringMatching(/^codex-shop/), "tester"]);
    });

    it("stay out once removed, and join a service that has lost its data again", async () => {
      const { setUp, hook, agents, main, service } = await openShop();
      let current = service;
      const url = await standIn(async (request, reply) => {
        const { status, text: body } = await current.call(
          request.method,
          request.url,
          (await text(request)) || undefined,
        );
        reply.writeHead(status).end(body);
      });
      await setUp("codex", "--url", url);
      await hook("codex", main);
      await service.call("DELETE", `/associations/${(await agents())[0]}`);
      expect([await hook("codex", main, { session_id: "s2" }), await agents()]).toEqual(["", []]);
      current = await startApp();
      expect(await hook("codex", main)).toContain("[restart]");
    });

    it.each(["an agent's", "no"])("with %s token are told once that joining takes a provisioner", async (kind) => {
      const tokens = ["agent", "admin"].map((role) => ({ role, token: role.repeat(5), tenant: "default" }));
      const { setUp, hook, main, service } = await openShop({ tokens });
      await setUp("codex");
      const prompt = (hasToken = true) => hook("codex", main, {}, hasToken ? { CCW_TOKEN: tokens[0].token } : {});
      const [, agentId] = /ccw associate (\S+) shop --post/.exec(JSON.parse(await prompt(kind !== "no")).systemMessage);
      expect(await prompt(kind !== "no")).toBe("");
      const headers = { authorization: `Bearer ${tokens[1].token}` };
      await service.call("POST", "/associations", { agentId, channelIds: ["shop"], tags: ["can:post"] }, headers);
      expect(await prompt()).toContain("<channel-context>");
    });
  });

  describe("any other folder", () => {
    it("sends nothing, whatever its files and the variables say", async () => {
      const { setUp, startHook, main, at, addRepository, git } = await openShop();
      const requests = [];
      const url = await standIn((request, reply) => reply.end(String(requests.push(request.url))));
      await setUp("claude-code", "--url", url);
      requests.length = 0;
      const clone = addRepository("clone");
      git(clone, "init", "--bare", "bare");
      cpSync(join(main, ".git/config"), join(clone, "bare/config"));
      const env = { CCW_AGENT: "lead", CCW_URL: url, GIT_DIR: join(main, ".git") };
      const results = await Promise.all([
        ...[at("home"), clone, join(clone, "bare")].map((folder) =>
          startHook(["claude-code", "--team"], folder, {}, env),
        ),
        startHook(["gemini", "--team"], main, { hook_event_name: "BeforeAgent" }, env),
      ]);
      expect([results, requests]).toEqual([Array(4).fill({ status: 0, stdout: "", stderr: "" }), []]);
    });

    it.each(["today's", "a released"])("of the repository does not get the agent of %s entry", async (kind) => {
      const { startHook, say, service, main, addWorktree } = await openShop();
      await service.associate("lead", ["shop"]);
      await say("The safe code is tangerine.");
      const args = ["claude-code", "--agent", "lead", "--url", service.url];
      if (kind === "today's") args.push("--folder", main);
      else write(join(main, ".claude/settings.local.json"), { command: `node main.js hook ${args.join(" ")}` });
      expect((await startHook(args, addWorktree("shop/.claude/worktrees/ui"), {})).stdout).toBe("");
      expect((await startHook(args, join(main, "src"), {})).stdout).toContain("tangerine");
    });
  });

  it("a folder's agent is not briefed in a copy of it, but is once the folder has moved there", async () => {
    const { runIn, startHook, say, service, main, at } = await openShop();
    await service.associate("lead", ["shop"]);
    await say("The safe code is tangerine.");
    await runIn(main, "setup", "codex", "lead", "--yes", "--url", service.url);
    cpSync(main, at("shop-2"), { recursive: true });
    const hook = () =>
      startHook(["codex", "--agent", "lead", "--url", service.url, "--folder", main], at("shop-2/src"), {});
    expect((await hook()).stdout).toBe("");
    rmSync(main, { recursive: true });
    expect((await hook()).stdout).toContain("tangerine");
  });

  it("a released entry that an old commit brings into a team's worktree briefs nobody, and doctor names it", async () => {
    const { setUp, startHook, runIn, say, service, addWorktree } = await openShop();
    await setUp("claude-code");
    await service.associate("lead", ["shop"]);
    await say("The safe code is tangerine.", { target: "lead" });
    const ui = addWorktree("ui");
    expect((await startHook(["claude-code", "--agent", "lead", "--url", service.url], ui, {})).stdout).toBe("");
    const url = `${service.url}/channel-context/\${CCW_AGENT:-lead}/mcp`;
    write(join(ui, ".mcp.json"), { mcpServers: { "channel-context": { type: "http", url } } });
    expect((await runIn(ui, "doctor", "--no-openclaw")).output).toMatch(/fault +hooks .*\.mcp\.json has an entry/);
  });

  describe("the paths of tool calls", () => {
    async function reported(host: string, eventsIn: (main: string) => object[], folder = "shop") {
      const { startHook, at } = await openShop();
      const main = at(folder);
      const turns = [];
      const url = await standIn(async (request, reply) => {
        if (request.url.endsWith("/turns")) turns.push(JSON.parse(await text(request)));
        reply.end(JSON.stringify({ turnId: "t", text: "News" }));
      });
      for (const fields of eventsIn(main)) await startHook([host, "--agent", "dev", "--url", url], main, fields);
      return turns.map(({ prompt, files }) => ({ prompt, files }));
    }

    it("are the prompt, and the changed ones are files, if they lie in the repository", async () => {
      const call = (tool_name: string, file_path: string) => ({ tool_name, tool_input: { file_path } });
      const batch = (main: string) => [
        call("Read", `${main}/a.ts`),
        call("Edit", `${main}/src/b.ts`),
        call("Write", "/tmp/c"),
      ];
      const turns = await reported("claude-code", (main) => [
        { hook_event_name: "PostToolBatch", tool_calls: batch(main) },
      ]);
      expect(turns).toEqual([{ prompt: "a.ts\nsrc/b.ts", files: ["src/b.ts"] }]);
    });

    const edit = (file_path: string, tool_response = "Updated.") => ({
      tool_name: "Edit",
      tool_input: { file_path },
      tool_response,
    });

    it("are no files where the edit failed or was refused", async () => {
      const tool_calls = [
        edit("a.ts", "<tool_use_error>String to replace not found in file.</tool_use_error>"),
        edit("b.ts", "Claude requested permissions to write to b.ts, but you haven't granted it yet."),
        edit("c.ts"),
      ];
      const turns = await reported("claude-code", () => [{ hook_event_name: "PostToolBatch", tool_calls }]);
      expect(turns).toEqual([{ prompt: "a.ts\nb.ts\nc.ts", files: ["c.ts"] }]);
    });

    it("are only the prompt in a folder without git", async () => {
      const events = [{ hook_event_name: "PostToolBatch", tool_calls: [edit("notes/a.md"), edit("../b.md")] }];
      expect(await reported("claude-code", () => events, "home")).toEqual([{ prompt: "notes/a.md" }]);
    });

    it("come from Codex's patches and commands, and are still sent when the run ends first", async () => {
      const used = (tool_name: string, command: string) => ({
        hook_event_name: "PostToolUse",
        tool_name,
        tool_input: { command },
      });
      const patch = "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n+*** Add File: c.ts\n*** End Patch";
      const events = [
        used("Bash", "grep secret 'src/list.txt' | head"),
        used("apply_patch", patch),
        { hook_event_name: "Stop" },
      ];
      expect(await reported("codex", () => events)).toEqual([
        { prompt: "src/list.txt" },
        { prompt: "a.ts\nb.ts", files: ["a.ts", "b.ts"] },
      ]);
    });
  });
});
