import { describe, expect, it } from "vitest";
import { openTeam } from "../support/coding-team.ts";
import { findProgram, until } from "../support/processes.ts";
import { describeNeeding } from "../support/programs.ts";

const NEED = "tmux, and HOSTS_BIN, a folder that holds claude, codex, gemini and opencode";
const WAKING = ["--team", "shop", "--wake"];
const LIMIT_MS = 90_000;

async function wakingTeam(bin: string) {
  const team = await openTeam(bin);
  const ask = async (content: string) =>
    team.say(content, { messageType: "QUERY", target: (await team.agents())[0], correlationId: content });
  return { ...team, ask };
}

describeNeeding(findProgram("tmux") && process.env.HOSTS_BIN, NEED, "waking real hosts", (bin) => {
  describe("with --wake", { timeout: 300_000 }, () => {
    it.each(["claude-code", "codex", "gemini"])(
      "%s takes up what came during its last answer, and exits",
      async (name) => {
        const { addHost, ask, main, agents, turnsOf } = await wakingTeam(bin);
        const { prompt } = await addHost(name, WAKING);
        const requests = await prompt(main, "Fix the login", [() => ask("Which port?").then(() => "Fixed.")]);
        expect(requests.map((request) => request.includes("Which port?"))).toEqual([false, true]);
        expect((await turnsOf((await agents())[0])).map(({ confirmed }) => confirmed)).toEqual([true, true]);
      },
    );

    it.each(["claude-code", "codex", "opencode"])(
      "%s is woken while idle, twice, and its waiter ends with it",
      async (name) => {
        const { addHost, ask, main, idleWaiter } = await wakingTeam(bin);
        const { open, model } = await addHost(name, WAKING);
        const { type, shows, close } = await open(main);
        model.script.push("It is fixed.", "It is 3000.", "It is main.");
        await type("Fix the login");
        for (const [last, question] of [
          [/It is fixed/, "Which port?"],
          [/It is 3000/, "Which branch?"],
        ]) {
          await shows(last);
          await idleWaiter();
          await ask(question);
        }
        await shows(/It is main/);
        expect(model.requests.map((request) => request.match(/Which (port|branch)/g)?.length)).toEqual([
          undefined,
          1,
          2,
        ]);
        const isWaiting = await idleWaiter();
        await close();
        await until("the waiter's end", () => !isWaiting(), LIMIT_MS);
      },
    );

    it("one host asks another in a different worktree, and gets its answer with nobody typing", async () => {
      const { addHost, addWorktree, main, agents } = await openTeam(bin);
      const [codex, claude] = [await addHost("codex", WAKING), await addHost("claude-code", WAKING)];
      await claude.open(addWorktree("ui"));
      const [to] = await until("its first event", async () => (await agents()).length > 0 && agents(), LIMIT_MS);
      claude.model.script.push(claude.ours("channel_post", { content: "Port 3000.", replyTo: 1 }), "Answered.");
      codex.model.script.push(codex.ours("channel_post", { content: "Which port?", type: "QUERY", to }), "Asked.");
      await (await codex.open(main)).type("Find out the port");
      await until("the answer", () => codex.model.requests.at(-1).includes("Port 3000."), LIMIT_MS);
      expect(claude.model.requests[0]).toContain("Which port?");
    });
  });
});
