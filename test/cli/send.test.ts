import { execFileSync } from "node:child_process";
import { open } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { serve } from "../client/service.ts";
import { until } from "../support/processes.ts";
import { event } from "../support/service.ts";
import { scratchFile, standIn, startCcw } from "./ccw.ts";
import { ccw } from "./run.ts";

const line = (content, rest = {}) => `${JSON.stringify(event("work", content, rest))}\n`;
const numbered = (count) => Array.from({ length: count }, (_, n) => line(`message ${n + 1}`)).join("");

async function serveWork(env = {}) {
  const { url, client } = await serve({ CCW_CHANNEL_CAPACITY: "10000", ...env });
  await client.associate("agent", ["work"]);
  const held = async () => (await client.getContext("agent", { limit: 10_000 })).messages;
  return { env: { CCW_URL: url }, client, held, contents: async () => (await held()).map(({ content }) => content) };
}

/** Accepts each batch, except where `answer` takes it over. */
async function ingestStandIn(answer) {
  const sizes: number[] = [];
  const url = await standIn(async (request, response) => {
    const { length } = (await json(request)) as unknown[];
    const accept = () =>
      response.end(JSON.stringify({ accepted: length, duplicates: 0, ignored: 0, currentWindowSeq: 1 }));
    answer(sizes.push(length), response, accept);
  });
  return { env: { CCW_URL: url }, sizes };
}

describe("ccw send CHANNEL TEXT", () => {
  it("posts a STATUS, or the given type and target", async () => {
    const { env, held } = await serveWork();
    await ccw(["send", "work", "plain", "--from", "planner"], env);
    const { stdout } = await ccw(
      ["send", "work", "do", "--from", "planner", "--type", "command", "--to", "agent"],
      env,
    );
    expect(stdout).toBe("Sent 1 message: 1 accepted, 0 duplicates, 0 ignored.\n");
    expect(await held()).toMatchObject([
      { content: "plain", senderId: "planner", messageType: "STATUS" },
      { content: "do", messageType: "COMMAND", target: "agent" },
    ]);
  });

  it("gives the message's number on a terminal and with --json, unless nothing was stored", async () => {
    const { env } = await serveWork();
    const send = async (...args) => (await ccw(["send", "work", "x", "--from", "planner", ...args], env)).stdout;
    expect(JSON.parse(await send("--json")).windowSeq).toBe(1);
    const { isTTY } = process.stdout;
    onTestFinished(() => void Object.assign(process.stdout, { isTTY }));
    process.stdout.isTTY = true;
    expect(await send()).toMatch(/ It is #2\.\n$/);
    expect(await send("--type", "EVENT")).not.toContain("#");
  });

  it("pins, ties and corrects messages, and warns of a correction that cannot hold", async () => {
    const { env, held } = await serveWork();
    const send = (...args) => ccw(["send", "work", ...args, "--from", "planner"], env);
    await send("No orders.", "--pin", "7d", "--correlation", "budget");
    const [pinned] = await held();
    expect(pinned.correlationId).toBe("budget");
    expect((Date.parse(pinned.pinnedUntil) - Date.parse(pinned.receivedAt)) / 86_400_000).toBeCloseTo(7);
    expect((await send("Small orders.", "--replaces", "1")).stderr).toBe("");
    expect((await send("Any order.", "--replaces", "9", "--to", "agent")).stderr).toMatch(/^ccw: warning: .*replaces/);
    expect((await held()).map(({ replaces }) => replaces)).toEqual([undefined, 1, undefined]);
  });
});

describe("ccw send --file", () => {
  const events = [event("work", "größe 🥚"), event("work", "two")];
  const pretty = JSON.stringify(events, null, 2);

  it.each([
    ["a pretty array with CRLF", pretty.replaceAll("\n", "\r\n")],
    ["JSON Lines with a byte-order mark and blank lines", `\ufeff${line("größe 🥚")}\n\n${line("two").trim()}`],
    ["UTF-16", Buffer.from(`\ufeff${pretty}`, "utf16le")],
  ])("reads %s", async (_, content) => {
    const { env, contents } = await serveWork();
    expect((await ccw(["send", "--file", scratchFile("events", content)], env)).status).toBe(0);
    expect(await contents()).toEqual(["größe 🥚", "two"]);
  });

  it("sends more messages than one batch holds, in order", async () => {
    const { env, contents } = await serveWork();
    const { stdout } = await ccw(["send", "--file", scratchFile("events", numbered(2500)), "--json"], env);
    expect(JSON.parse(stdout)).toMatchObject({ sent: 2500, accepted: 2500, lastLine: 2500, error: null });
    expect(await contents()).toEqual(Array.from({ length: 2500 }, (_, n) => `message ${n + 1}`));
  });

  it("sends a file larger than its heap, in bodies that the service takes", async () => {
    const { env } = await serveWork({ CCW_CHANNEL_CAPACITY: "1" });
    const file = scratchFile("events", line("語".repeat(10_000)).repeat(300) + line("x".repeat(60_000)).repeat(1100));
    const { stdout } = await startCcw(["send", "--file", file], { ...env, NODE_OPTIONS: "--max-old-space-size=64" })
      .ended;
    expect(stdout).toContain("1400 accepted");
  });

  it("counts duplicates and ignored events, and gives warnings with their line", async () => {
    const { env } = await serveWork();
    const content =
      line("a", { messageId: 1 }).repeat(2) + line(null, { messageType: "EVENT" }) + line("b", { occurredAt: "noon" });
    const { stdout, stderr } = await ccw(["send", "--file", scratchFile("events", content)], env);
    expect(stdout).toBe("Sent 4 messages: 2 accepted, 1 duplicate, 1 ignored.\n");
    expect(stderr).toMatch(/^ccw: warning: line 4: occurredAt was dropped.*\n$/);
  });

  it.each([
    [line("x", { senderId: 7 }), "senderId must be a string"],
    ['{"channelId": "work"', "never closed"],
    [Buffer.from(line("größe"), "latin1"), "not valid UTF-8"],
  ])("sends nothing of a file with a fault, and names its line (%#)", async (faulty, cause) => {
    const { env, held } = await serveWork();
    const file = scratchFile("events", Buffer.concat([Buffer.from(numbered(1500)), Buffer.from(faulty)]));
    const { status, stderr } = await ccw(["send", "--file", file], env);
    expect(stderr).toMatch(new RegExp(`^ccw: ${file}, line 1501: .*${cause}.* Nothing was sent.\n$`));
    expect(status).toBe(1);
    expect(await held()).toEqual([]);
  });

  it("names a file that it cannot read", async () => {
    const file = scratchFile("missing");
    expect(await ccw(["send", "--file", file])).toMatchObject({
      status: 1,
      stderr: `ccw: cannot read ${file} (ENOENT). Nothing was sent.\n`,
    });
  });

  it.each([
    ["gets 503", (response) => response.writeHead(503).end(), []],
    ["loses its connection", (response) => response.destroy(), []],
    ["times out", () => {}, ["--timeout", "1s"]],
  ])("says that a batch which %s may have been applied, and does not repeat it", async (_, fail, flags) => {
    const { env, sizes } = await ingestStandIn((n, response, accept) => (n === 1 ? accept() : fail(response)));
    const { status, stderr } = await ccw(["send", "--file", scratchFile("events", numbered(2500)), ...flags], env);
    const [first, second] = sizes;
    expect(stderr).toContain(`Sent ${first} messages, through the one at line ${first}`);
    expect(stderr).toContain(`(lines ${first + 1} to ${first + second}) may have been applied`);
    expect({ status, requests: sizes.length }).toEqual({ status: 3, requests: 2 });
  });

  it("repeats a batch that got 429, unless Retry-After is too long to wait", async () => {
    const limitedFor = (seconds) =>
      ingestStandIn((n, response, accept) =>
        n > 1 ? accept() : response.writeHead(429, { "retry-after": seconds }).end(),
      );
    const [short, long] = [await limitedFor(0.01), await limitedFor(3600)];
    expect((await ccw(["send"], short.env, numbered(3))).stdout).toContain("Sent 3 messages: 3 accepted");
    expect((await ccw(["send"], long.env, numbered(3))).stderr).toContain("429. Nothing was sent.");
    expect([short.sizes, long.sizes]).toEqual([[3, 3], [3]]);
  });

  it("leaves no doubt about a batch that was refused", async () => {
    const { env } = await ingestStandIn((_, response) => response.writeHead(401).end());
    const { status, stdout } = await ccw(["send", "--json"], env, numbered(3));
    expect(JSON.parse(stdout)).toMatchObject({ sent: 0, unconfirmed: null, error: expect.stringContaining("401") });
    expect(status).toBe(4);
  });

  it("reads a named pipe, and can be interrupted while it waits there", async () => {
    const { env, contents } = await serveWork();
    const pipe = scratchFile("pipe");
    execFileSync("mkfifo", [pipe]);
    const send = startCcw(["send", "--file", pipe], env);
    const writer = await open(pipe, "w");
    await writer.write(line("one"));
    await until("the message", async () => (await contents()).length === 1);
    send.child.kill("SIGTERM");
    expect(await send.ended).toMatchObject({ status: 143, stderr: expect.stringContaining("Sent 1 message") });
    await writer.close();
  });
});

describe("ccw send from standard input", () => {
  it("sends everything before a fault, and says so", async () => {
    const { env, held } = await serveWork();
    const { status, stderr } = await ccw(["send"], env, `${numbered(1200)}oops\n${numbered(5)}`);
    expect(stderr).toMatch(/^ccw: standard input, line 1201: .* Sent 1200 messages, through the one at line 1200/);
    expect(status).toBe(1);
    expect(await held()).toHaveLength(1200);
  });

  it("sends a slow pipe's lines as they come, and says what was sent at Ctrl-C", async () => {
    const { env, contents } = await serveWork();
    const send = startCcw(["send"], env);
    for (const content of ["one", "two"]) {
      send.child.stdin.write(line(content));
      await until(content, async () => (await contents()).includes(content));
    }
    send.child.kill("SIGINT");
    const { status, stderr } = await send.ended;
    expect(stderr).toMatch(/^ccw: interrupted\. Sent 2 messages, through the one at line 2: .*\n$/);
    expect(stderr).not.toContain("may have");
    expect(status).toBe(130);
  });

  it("says that a batch still unanswered after Ctrl-C may have been applied", async () => {
    const { env, sizes } = await ingestStandIn(() => {});
    const send = startCcw(["send", "--json"], env);
    send.child.stdin.write(numbered(3));
    await until("the request", () => sizes.length);
    send.child.kill("SIGINT");
    const { status, stdout } = await send.ended;
    expect(JSON.parse(stdout)).toMatchObject({ sent: 0, unconfirmed: { count: 3, firstLine: 1, lastLine: 3 } });
    expect(status).toBe(130);
  });

  it("exits when the service fails, though the pipe is still open", async () => {
    const { env } = await ingestStandIn((_, response) => response.writeHead(503).end());
    const send = startCcw(["send"], env);
    send.child.stdin.write(line("one"));
    expect((await send.ended).status).toBe(3);
  });
});
