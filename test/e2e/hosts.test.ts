import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { HOSTS } from "../support/coding-hosts.ts";
import { openTeam, TOKENS, times } from "../support/coding-team.ts";
import { describeNeeding } from "../support/programs.ts";
import { event } from "../support/service.ts";

const NEED = "HOSTS_BIN, a folder that holds claude, codex, gemini and opencode";
const REFUSED = Array(20).fill({ refuse: true });
const TEAM = ["--team", "shop"];

describeNeeding(process.env.HOSTS_BIN, NEED, "real hosts", (bin) => {
  describe.each(Object.keys(HOSTS))("%s", { timeout: 240_000 }, (name) => {
    it("is a teammate in a new worktree: told at the prompt and between tool calls, with the tools", async () => {
      const { addHost, addWorktree, admin, agents, say, saying, list, turnsOf, git } = await openTeam(bin);
      const { prompt, read, write, ours } = await addHost(name, TEAM);
      await admin.associate("lead", ["shop"], { tags: ["can:post"] });
      await admin.turn("lead", { session: "main", files: ["src/cart.txt"] });
      await say("The budget is spent.");
      const ui = addWorktree("ui");
      const requests = await prompt(ui, "Order the groceries", [
        saying("The card is blocked.", [read(list(ui)), read(join(ui, "missing.txt")), read(list(ui))]),
        write(join(ui, "src/cart.txt")),
        ours("channel_read", { query: "budget" }),
        ours("channel_post", { content: "Nothing was ordered." }),
        "Not ordered.",
      ]);
      const agentId = (await agents()).find((each) => each !== "lead");
      expect(agentId).toMatch(new RegExp(`^${name}-ui-`));
      expect(requests.map((request) => times("budget is spent", request))).toEqual([1, 1, 1, 2, 2]);
      expect(requests.map((request) => times("card is blocked", request))).toEqual([0, 1, 1, 1, 1]);
      expect(requests.map((request) => /\[overlap\][^"]*src\/cart/.test(request))).toEqual([
        false,
        false,
        true,
        true,
        true,
      ]);
      expect(requests[0]).toMatch(/"name":"[\w-]*channel_post"/);
      expect((await admin.getContext("lead")).messages.at(-1)).toMatchObject({ senderId: agentId });
      expect(new Set((await turnsOf(agentId)).map(({ confirmed }) => confirmed))).toEqual(new Set([true]));
      expect(git(ui, "status", "--porcelain")).toBe("?? src/cart.txt\n");
    });

    it("as one folder's agent with a token, loses nothing to a sub-agent or a refusal", async () => {
      const { addHost, admin, main, say, saying, list, turnsOf } = await openTeam(bin, { hasTokens: true });
      const agentId = name === "codex" ? "grocery" : "second";
      for (const each of ["grocery", "second"]) await admin.associate(each, ["shop"], { tags: ["can:post"] });
      // Gemini CLI strips the variables from what it starts when it finds GITHUB_SHA.
      const env = { CCW_TOKEN: TOKENS.agent, CCW_AGENT: "second", GITHUB_SHA: "1", GEMINI_CLI_TRUST_WORKSPACE: "true" };
      const { prompt, read, ours, delegate, report } = await addHost(name, ["grocery"], env);
      await say("The budget is spent.");
      const work = saying("The card is blocked.", read(list()));
      const script = delegate ? [delegate, work, report] : [read(list()), read(list()), work];
      const [, subAgent, , parent] = await prompt(main, "Order the groceries", [...script, ...REFUSED]);
      expect(subAgent.includes("budget is spent")).toBe(name !== "gemini");
      expect(parent).toContain("card is blocked");
      const [first, last] = [(await turnsOf(agentId))[0], (await turnsOf(agentId)).at(-1)];
      expect([first.confirmed, last.confirmed, last.session]).toEqual([true, false, first.session]);

      const retried = await prompt(
        main,
        "Try again",
        [ours("channel_post", { content: "Nothing was ordered." }), "Not ordered."],
        true,
      );
      const { confirmed, shown } = (await turnsOf(agentId)).at(-1);
      expect([confirmed, shown]).toEqual([true, name === "gemini" ? [1, 2] : [2]]);
      expect(retried.at(-1)).toContain("Posted as #3");
      expect((await admin.getContext(agentId)).messages.at(-1)).toMatchObject({ senderId: agentId });
    });
  });

  it.each(["claude-code", "codex"])("%s gets a full briefing whole", async (name) => {
    const { addHost, admin, agents, main, turnsOf } = await openTeam(bin);
    const { prompt } = await addHost(name, TEAM);
    await admin.send(
      [..."abcdefgh"].map((letter) => event("shop", `${letter.repeat(3)} 予算は使い切った🍊 `.repeat(99))),
    );
    const [first] = await prompt(main, "Order the groceries", ["Not ordered."]);
    expect(first).toContain(JSON.stringify((await turnsOf((await agents())[0]))[0].text).slice(1, -1));
  });

  it("claude-code gets all again after a compaction", async () => {
    const { addHost, main, say } = await openTeam(bin);
    const { prompt } = await addHost("claude-code", TEAM);
    await say("The budget is spent.");
    await prompt(main, "Order the groceries", ["Not ordered."]);
    await prompt(main, "/compact", ["<summary>Nothing.</summary>"], true);
    expect((await prompt(main, "Is there money?", ["No."], true))[0]).toContain("budget is spent");
  });

  it("claude-code does not brief the main checkout's agent in a worktree, where it loads that one's hooks", async () => {
    const { addHost, addWorktree, admin, say } = await openTeam(bin);
    await admin.associate("grocery", ["shop"]);
    const { prompt } = await addHost("claude-code", ["grocery"]);
    await say("The budget is spent.");
    expect((await prompt(addWorktree("ui"), "Order the groceries", ["Ordered."]))[0]).not.toContain("budget is spent");
  });
});
