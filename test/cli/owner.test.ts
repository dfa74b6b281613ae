import { userInfo } from "node:os";
import { describe, expect, it } from "vitest";
import { FOREVER } from "../../src/protocol/limits.ts";
import { serve } from "../client/service.ts";
import { startApp } from "../support/app.ts";
import { event } from "../support/service.ts";
import { scratchFile, startCcw } from "./ccw.ts";
import { ccw } from "./run.ts";

const ME = userInfo().username;

async function serveTeam(settings = {}) {
  const service = await serve(settings);
  for (const agentId of ["lead", "tester"]) await service.client.associate(agentId, ["team"], { tags: ["can:post"] });
  return {
    ...service,
    run: (...args: string[]) => ccw(args, service.env),
    held: async () => (await service.client.channelMessages("team")).messages,
  };
}

describe("ccw send without --from", () => {
  it("speaks as the person at the keyboard, who may make a rule", async () => {
    const { run, held } = await serveTeam();
    expect(await run("send", "team", "Use pnpm.", "--pin", "forever")).toMatchObject({ status: 0, stderr: "" });
    expect(await held()).toMatchObject([{ senderId: ME, actorType: "HUMAN", pinnedUntil: FOREVER }]);
  });

  it("answers a private request in private, and closes it", async () => {
    const { run, held, client } = await serveTeam();
    await run("send", "team", "Ask me first.");
    await client.post("lead", { content: "May I deploy?", messageType: "QUERY", target: ME });
    expect((await run("status")).stdout).toContain("waits for a person");
    await run("send", "team", "Yes.", "--reply-to", "2");
    expect((await held()).at(-1)).toMatchObject({ messageType: "RESPONSE", target: "lead" });
    expect((await run("status")).stdout).toContain("Unanswered: none");
  });

  it("sends nothing in reply to a number that the channel does not hold", async () => {
    const { run, held, client } = await serveTeam();
    await client.send([event("other", "Elsewhere."), event("team", "Here.")]);
    const stderr = "ccw: team holds no message #1\n";
    expect(await run("send", "team", "Yes.", "--reply-to", "1")).toMatchObject({ status: 1, stderr });
    expect(await held()).toHaveLength(1);
  });

  it("warns when nobody will read it", async () => {
    const { run } = await serveTeam();
    expect((await run("send", "tema", "Hello.")).stderr).toContain("no agent reads tema");
    expect((await run("send", "tema", "Hello.", "--to", "tester")).stderr).toContain("tema");
    expect((await run("send", "team", "Hello.", "--to", "Tester")).stderr).toContain("did you mean tester?");
    expect((await run("send", "team", "Hello.", "--to", "tester")).stderr).toBe("");
  });
});

describe("ccw send --replaces", () => {
  it.each([[[]], [["--from", "payroll"]]])(
    "with %j keeps target and type, and fails once those have gone",
    async (from) => {
      const { run, held, client } = await serveTeam();
      const send = (...args: string[]) => run("send", "team", ...args, ...from);
      await send("Pay 4,000.", "--type", "COMMAND", "--to", "lead");
      await send("Pay 5,000.", "--replaces", "1");
      await send("Pay 5,500.", "--replaces", "2", "--to", "lead");
      const kept = { target: "lead", messageType: "COMMAND" };
      expect(await held()).toMatchObject([kept, { ...kept, replaces: 1 }, { ...kept, replaces: 2 }]);
      await client.erase(3);
      expect((await send("Pay 6,000.", "--replaces", "3")).status).toBe(1);
      expect(JSON.stringify(await held())).not.toContain("6,000");
    },
  );

  it("refuses another sender's message", async () => {
    const { run, held } = await serveTeam();
    await run("send", "team", "Pay 4,000.", "--from", "payroll");
    expect((await run("send", "team", "Pay 5,000.", "--replaces", "1")).stderr).toContain("#1 is by payroll");
    expect(await held()).toHaveLength(1);
  });

  it("needs --to with a token that cannot look the message up", async () => {
    const token = "ingest-token-of-some-length";
    const { url } = await startApp({ tokens: [{ role: "ingest", token, tenant: "default" }] });
    const send = (...args: string[]) =>
      ccw(["send", "team", "Pay.", "--from", "payroll", ...args], { CCW_URL: url, CCW_TOKEN: token });
    await send("--to", "lead");
    expect(await send("--replaces", "1")).toMatchObject({ status: 4, stderr: expect.stringContaining("give --to") });
    expect(await send("--replaces", "1", "--to", "lead")).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("ccw status", () => {
  it("names the agents, what is unanswered and who saw it, and the pins", async () => {
    const { run, client } = await serveTeam();
    await client.post("lead", { content: "Run the suite.\nPins:", messageType: "COMMAND", target: "tester" });
    await run("send", "team", "Use pnpm.", "--pin", "forever");
    await client.confirm("tester", (await client.turn("tester", { session: "main" })).turnId);
    expect((await run("status")).stdout.replace("1 min ago", "just now")).toBe(`Agents:
  tester: last turn just now
  lead: no turn yet

Unanswered:
  #1 lead COMMAND to tester in team (just now; seen by tester)
  > Run the suite.
  > Pins:

Pins:
  #2 ${ME} STATUS in team (pinned forever)
  > Use pnpm.
`);
  });

  it("counts what its limit leaves out", async () => {
    expect((await (await serveTeam()).run("status", "--limit", "1")).stdout).toContain("and 1 more");
  });
});

describe("ccw unpin and ccw erase", () => {
  it("lift the pin, then take the message, and fail for one that is not held", async () => {
    const { run, held } = await serveTeam();
    await run("send", "team", "Freeze.", "--pin", "30d");
    expect((await run("unpin", "#1")).stdout).toBe("Message #1 is no longer pinned.\n");
    expect((await held()).map(({ content, pinnedUntil }) => [content, pinnedUntil])).toEqual([["Freeze.", undefined]]);
    expect((await run("erase", "1")).stdout).toBe("Message #1 is erased.\n");
    expect(await held()).toEqual([]);
    expect(await run("erase", "1")).toMatchObject({ status: 1, stdout: "" });
  });
});

describe("ccw tail --channel", () => {
  it.each([
    ["keeps", () => scratchFile("data")],
    ["forgets", () => "off"],
  ])("prints each message once, targeted ones too, through a restart that %s the data", async (fate, folder) => {
    const CCW_DATA_DIR = folder();
    const first = await serveTeam({ CCW_DATA_DIR });
    const earlier = Array.from({ length: 120 }, (_, n) => `early ${n}.`);
    await first.client.send(earlier.map((content) => event("team", content, { target: "lead" })));
    const tail = startCcw(["tail", "--channel", "team"], first.env);
    await tail.printed("early 119.");
    await first.stop();
    const { client } = await serve({ CCW_DATA_DIR, CCW_PORT: String(first.port) });
    await client.send(event("team", "later"));
    await tail.printed("> later");
    expect(tail.output.stdout.match(/(?<=^> ).*/gm)).toEqual([...earlier, "later"]);
    expect(tail.output.stdout.match(/^\[\w+\]/gm)).toEqual(fate === "keeps" ? null : ["[restart]"]);
  });

  it("says each time that messages went before it had printed them, and only then", async () => {
    const { client, env } = await serveTeam({ CCW_CHANNEL_CAPACITY: "1" });
    const send = (...contents: string[]) => client.send(contents.map((content) => event("team", content)));
    await send("lost", "one");
    const tail = startCcw(["tail", "--channel", "team"], env);
    await tail.printed("> one");
    await send("two");
    await tail.printed("> two");
    await send("lost", "three");
    await tail.printed("> three");
    expect(tail.output.stdout.match(/^(\[\w+\]|> .*)/gm).join(" ")).toBe("[overflow] > one > two [overflow] > three");
  });
});
