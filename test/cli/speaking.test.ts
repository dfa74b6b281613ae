import { describe, expect, it } from "vitest";
import { serve } from "../client/service.ts";
import { event } from "../support/service.ts";
import { ccw } from "./run.ts";

async function serveTeam() {
  const { env, client } = await serve();
  await client.associate("grocer", ["team", "notes"], { tags: ["can:post"] });
  await client.associate("planner", ["team"]);
  await client.send([
    event("team", "Order the milk.", { senderId: "planner", messageType: "COMMAND", correlationId: "milk" }),
    event("notes", "The boiler leaks."),
    event("team", "The boiler is old."),
  ]);
  return { client, run: (...args) => ccw(args, env) };
}

describe("ccw search", () => {
  it.each([
    [[], [1, 2, 3]],
    [
      ["leaking", "milk"],
      [1, 2],
    ],
    [["--from", "planner"], [1]],
    [["boiler", "--channel", "notes"], [2]],
    [
      ["--before", "3"],
      [1, 2],
    ],
    [["--number", "#3"], [3]],
  ])("with %j finds the messages %j", async (args, numbers) => {
    const { run } = await serveTeam();
    expect(JSON.parse((await run("search", "grocer", ...args, "--json")).stdout).shown.sort()).toEqual(numbers);
  });

  it("prints one message from an offset on", async () => {
    const { run } = await serveTeam();
    const { stdout } = await run("search", "grocer", "--number", "2", "--offset", "4");
    expect(stdout).toContain("boiler leaks.");
    expect(stdout).not.toContain("The boiler");
  });
});

describe("ccw post", () => {
  it("answers, pins and corrects as the agent, and gives each message's number", async () => {
    const { run, client } = await serveTeam();
    expect((await run("post", "grocer", "Ordered.", "--reply-to", "1")).stdout).toBe("Posted #4.\n");
    await run("post", "grocer", "No eggs.", "--channel", "team", "--pin", "2h");
    await run("post", "grocer", "Eggs are back.", "--channel", "team", "--replaces", "5", "--pin", "1d");
    expect((await client.getContext("planner", { since: 3 })).messages).toMatchObject([
      { senderId: "grocer", messageType: "RESPONSE", correlationId: "milk" },
      { content: "No eggs." },
      { replaces: 5, pinnedUntil: expect.any(String) },
    ]);
  });

  it("exits with 4 for an agent that may not post", async () => {
    const { run } = await serveTeam();
    expect(await run("post", "planner", "Hello.")).toMatchObject({
      status: 4,
      stderr: expect.stringContaining("cannot_post"),
    });
  });
});
