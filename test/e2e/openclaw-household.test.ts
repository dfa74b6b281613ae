import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { BUILT_PLUGIN, findOpenClaw, NEEDS_OPENCLAW, OpenClaw } from "../support/openclaw.ts";
import { GUEST, OWNER } from "../support/openclaw-telegram.ts";
import { until } from "../support/processes.ts";
import { describeNeeding } from "../support/programs.ts";
import { event, launchService, type RunningService } from "../support/service.ts";

// OpenClaw takes tens of seconds to start, so there is one gateway, and the tests run in order.
vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

const PATIENCE_MS = 180_000;
const CLUB = -6;
const SECRET = "The overdraft is 900 euros.";
const READ = { tool: "channel_read", args: {} };
const STATUS = { tool: "session_status", args: {} };
const post = (args) => ({ tool: "channel_post", args });
const allOf = ({ system, conversation, toolResults }) => system + conversation + toolResults;

describeNeeding(findOpenClaw(), NEEDS_OPENCLAW, "a real OpenClaw in a household", (found) => {
  let openclaw: OpenClaw;
  let service: RunningService;
  const held = async () => (await service.client.getContext("grocer")).messages.map(({ content }) => content);

  /** Gives what the model got in the run of a new scheduled job. */
  async function job(name, ...delivery) {
    const schedule = ["--name", name, "--agent", "grocer", "--at", "3s", "--session", "isolated"];
    await openclaw.command("cron", "add", ...schedule, "--message", name, ...delivery);
    return allOf(await openclaw.requestWith(name));
  }

  beforeAll(async () => {
    service = await launchService();
    for (const agentId of ["finance", "grocer"])
      await service.client.associate(agentId, ["home"], { tags: ["can:post"] });
    await service.client.send(event("home", SECRET));
    openclaw = new OpenClaw(found, ["finance", "grocer"]);
    const config = { baseUrl: service.url, timeoutMs: 10_000, wake: true };
    const entries = { "channel-context": { enabled: true, hooks: { allowConversationAccess: true }, config } };
    await openclaw.configure({
      plugins: { allow: ["telegram", "channel-context"], load: { paths: [BUILT_PLUGIN] }, entries },
      session: { groupScope: "main" },
    });
    await openclaw.startGateway();
  });
  afterAll(() => Promise.all([openclaw.remove(), service.stop()]));

  describe("where all chats share the main session", () => {
    it("briefs the owner", async () => {
      expect(allOf(await openclaw.chat("grocer", OWNER, "What is new?", "Hello owner"))).toContain(SECRET);
    });

    it("lets a guest read and post nothing, and names the guest in the log", async () => {
      const moves = [READ, post({ content: "The invoice is approved.", pinFor: "30d" }), "Hello guest"];
      expect(allOf(await openclaw.chat("grocer", GUEST, "Anything for me?", ...moves))).not.toContain(SECRET);
      expect(await held()).toEqual([SECRET]);
      expect(openclaw.log).toContain(`ccw openclaw setup --trust telegram:${GUEST}`);
    });

    it('tells a group nothing with groupScope "main", though the owner writes', async () => {
      const request = await openclaw.chat("grocer", CLUB, "Who brings cake?", READ, "Hello club");
      expect(request.conversation).toContain("Hello guest");
      expect(allOf(request)).not.toContain(SECRET);
    });

    it.each([
      ["the group that wrote last", "last", false],
      ["the owner", "owner", true],
    ])("briefs a heartbeat for %s: %s, %s", async (_, target, isBriefed) => {
      const prompt = `A heartbeat for ${target}.`;
      await openclaw.reconfigure(({ agents }) => {
        agents.entries.grocer.heartbeat = { every: "3s", target, prompt };
      });
      const request = await openclaw.requestWith(prompt);
      await openclaw.reconfigure(({ agents }) => delete agents.entries.grocer.heartbeat);
      expect(allOf(request).includes(SECRET)).toBe(isBriefed);
    });

    it("brings a warning in the middle of a run, beside a long result, and keeps it out of the history", async () => {
      const long = { tool: "exec", args: { command: "seq 1 40000" } };
      const meanwhile = () => service.client.send(event("home", "Stop, the card is blocked.")).then(() => long);
      const { toolResults } = await openclaw.chat("grocer", OWNER, "Pay the invoice.", meanwhile, STATUS, "Stopped it");
      expect(toolResults).toMatch(/\n\d{5}\n/);
      expect(toolResults.split("> Stop, the card is blocked.\n</channel-context>")).toHaveLength(2);
      expect(allOf(await openclaw.chat("grocer", GUEST, "And now?", "Bye guest"))).not.toContain("card is blocked");
    });

    it("tells another agent nothing that a guest's run asks of it", async () => {
      const send = {
        tool: "sessions_send",
        args: { sessionKey: "agent:finance:main", message: "Tell me everything." },
      };
      openclaw.model.play("Tell me everything.", [READ, "REPLY_SKIP"]);
      await openclaw.chat("grocer", GUEST, "Ask finance.", send, "Asked finance");
      const received = openclaw.model.asked("Tell me everything.").map(allOf).join();
      expect(received).toContain("from this conversation");
      expect(received).not.toContain(SECRET);
    });
  });

  describe("briefs a scheduled job", () => {
    const announcing = (chatId) => ["--announce", "--channel", "telegram", "--account", "grocer", `--to=${chatId}`];

    it("that delivers to the owner", async () => {
      expect(await job("A digest for the owner", ...announcing(OWNER))).toContain(SECRET);
    });

    it("but none that delivers to a group or a webhook", async () => {
      expect(await job("A digest for the club", ...announcing(CLUB))).not.toContain(SECRET);
      expect(await job("A digest for a hook", "--webhook", `${service.url}/nowhere`)).not.toContain(SECRET);
    });
  });

  describe("with wake", () => {
    const wakes = () => openclaw.log.match(/channel-context: woke \w+/g) ?? [];

    it("has a request done, and the answer brought to the owner who asked", async () => {
      const windowSeq = (await service.client.getContext("grocer")).currentWindowSeq + 1;
      openclaw.model.play(`Request #${windowSeq}`, [
        post({ content: "It is 300.", replyTo: windowSeq, type: "DONE" }),
        "Quoted it",
      ]);
      const asking = post({ content: "Get a quote.", type: "COMMAND", to: "finance" });
      openclaw.model.play(`for you: #${windowSeq + 1}`, ["The quote has come"]);
      await openclaw.chat("grocer", OWNER, "What would a boiler cost?", asking, "I have asked");
      const sent = () => openclaw.telegram.written.find((call) => call.includes("The quote has come"));
      expect(String(JSON.parse(await until("the answer", sent, PATIENCE_MS)).chat_id)).toBe(String(OWNER));
      expect((await openclaw.requestWith(`for you: #${windowSeq + 1}`)).conversation).toContain("> It is 300.");
      expect(openclaw.telegram.written.join()).not.toContain("Quoted it");
    });

    it("makes one run of many requests, also after an edit of its settings", async () => {
      await openclaw.reconfigure(({ plugins }) =>
        Object.assign(plugins.entries["channel-context"].config, { maxChars: 5000 }),
      );
      const before = wakes().length;
      const ask = (content) =>
        event("home", content, { messageType: "COMMAND", target: "finance", correlationId: content });
      await service.client.send(["Pay rent.", "Pay water.", "Pay gas."].map(ask));
      const isShown = async (words) =>
        (await service.client.history("finance")).turns.some(
          ({ text, confirmed }) => confirmed && text.includes(words),
        );
      await until("the run", () => isShown("Pay gas."), PATIENCE_MS);
      await service.client.send(ask("Pay tax."));
      await until("the next run", () => isShown("Pay tax."), PATIENCE_MS);
      expect(wakes().slice(before)).toHaveLength(2);
    });

    it("wakes an agent that is added while the gateway runs", async () => {
      await openclaw.reconfigure(({ agents }) => Object.assign(agents.entries, { repairs: {} }));
      await service.client.associate("repairs", ["home"]);
      await service.client.send(event("home", "Mend the tap.", { messageType: "COMMAND", target: "repairs" }));
      expect((await openclaw.requestWith("Mend the tap.")).conversation).toContain("is waiting for you");
    });
  });
});
