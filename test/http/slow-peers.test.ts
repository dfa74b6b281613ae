import { once } from "node:events";
import { request } from "node:http";
import { afterEach, describe, expect, it, vi } from "vitest";
import { TransferBudget } from "../../src/http/transfer-budget.ts";
import { LIMITS, MiB } from "../../src/protocol/limits.ts";
import { times } from "../store/handle.ts";
import { startApp } from "../support/app.ts";
import { until } from "../support/processes.ts";
import { event } from "../support/service.ts";

const post = (headers: string) => `POST /messages HTTP/1.1\r\nHost: localhost\r\n${headers}\r\n\r\n`;
const get = (agentId: string) => `GET /channel-context/${agentId} HTTP/1.1\r\nHost: localhost\r\n\r\n`;
const connections = (s) =>
  new Promise<number>((resolve) => s.app.server.getConnections((_error, count) => resolve(count)));

describe("oversized and malformed requests", () => {
  it("refuses a declared body over 8 MiB before any of it arrives", async () => {
    const socket = (await startApp()).socket();
    socket.write(post(`Content-Length: ${LIMITS.bodyBytes + 1}`));
    expect(String(await once(socket, "data"))).toMatch(/^HTTP\/1.1 413[\s\S]*body_too_large/);
  });

  it.each([["declared"], ["chunked"]])("gets its 413 to a client that goes on sending a %s body", async (framing) => {
    const { url } = await startApp();
    const outgoing = request(`${url}/messages`, { method: "POST", agent: false });
    outgoing.on("socket", (socket) => socket.on("error", () => {})).on("error", () => {});
    if (framing === "chunked") outgoing.write(" ");
    const [reply] = await once(outgoing.end(Buffer.alloc(20 * MiB, " ")), "response");
    expect(JSON.parse(Buffer.concat(await reply.toArray()).toString())).toMatchObject({ status: 413 });
  });

  it("takes a body of exactly 8 MiB", async () => {
    const body = JSON.stringify(event("c", "x")).padEnd(LIMITS.bodyBytes);
    expect((await fetch(`${(await startApp()).url}/messages`, { method: "POST", body })).status).toBe(200);
  });

  it.each([
    ["huge headers", post(`X-Padding: ${"x".repeat(20_000)}`), /^HTTP\/1.1 431[\s\S]*problem\+json[\s\S]*16 KiB/],
    ["what is not HTTP", "HELLO\r\n\r\n", /^HTTP\/1.1 400[\s\S]*problem\+json/],
  ])("answers %s with a problem", async (_fault, text, expected) => {
    const socket = (await startApp()).socket();
    socket.write(text);
    expect(String(await once(socket, "data"))).toMatch(expected);
  });

  it("sets its timeouts on the server, and answers 408 when one passes", async () => {
    const s = await startApp();
    const { headersTimeout, requestTimeout, keepAliveTimeout } = s.app.server;
    expect([headersTimeout, requestTimeout, keepAliveTimeout]).toEqual([
      LIMITS.headersMs,
      LIMITS.requestMs,
      LIMITS.keepAliveMs,
    ]);
    Object.assign(s.app.server, { headersTimeout: 50, requestTimeout: 50 });
    const socket = s.socket();
    socket.write(`${post("Content-Length: 100")}{`);
    expect(String(await once(socket, "data"))).toMatch(/^HTTP\/1.1 408[\s\S]*request_timeout/);
  });
});

describe("peers that stall", () => {
  it("holds no more stalled uploads than its budget, and still takes an ordinary post", async () => {
    const s = await startApp();
    const part = Buffer.alloc(7 * MiB, " ");
    const refused: string[] = [];
    for (const socket of times(20, () => s.socket())) {
      socket.once("data", (data) => refused.push(String(data).slice(9, 12)));
      socket.write(post(`Content-Length: ${8 * MiB}`));
      socket.write(part);
    }
    await until("the refusals", () => 20 - refused.length <= LIMITS.transferBytes / part.length);
    expect(refused.every((status) => status === "429" || status === "408")).toBe(true);
    expect((await fetch(`${s.url}/messages`, { method: "POST", body: JSON.stringify(event("c", "x")) })).status).toBe(
      200,
    );
  });

  it("cuts off readers that stop reading, and serves one that reads", async () => {
    const s = await startApp();
    await s.associate("a", ["c"]);
    await s.send(times(100, () => event("c", "x".repeat(60_000))));
    // Each asks three times, which is more than the kernel will buffer.
    for (const socket of times(12, () => s.socket())) socket.pause().write(get("a").repeat(3));
    await until("the readers", async () => (await s.metric('ccw_reads_total{result="messages"}')) === 36);
    await until("the cut", async () => (await connections(s)) * 6e6 <= LIMITS.transferBytes);
    expect((await (await fetch(`${s.url}/channel-context/a`)).json()).messages).toHaveLength(100);
  });

  it("refuses pipelined reads once the unsent ones fill the budget", async () => {
    const s = await startApp();
    await s.associate("a", ["c"]);
    await s.send(times(4, () => event("c", "x".repeat(60_000))));
    s.socket().pause().write(get("a").repeat(600));
    await until("the reads", async () => (await s.metric('ccw_reads_total{result="messages"}')) === 600);
    expect(await s.metric('ccw_refusals_total{code="too_busy"}')).toBeGreaterThan(250);
  });

  it("never lets a later reply overwrite one that is still waiting to be sent", async () => {
    const s = await startApp();
    for (const id of ["a", "b"]) {
      await s.associate(id, [id]);
      await s.send(times(3, () => event(id, id.toUpperCase().repeat(60_000))));
    }
    const slow = s.socket().pause();
    slow.write(get("a").repeat(59) + get("a").replace("\r\n\r\n", "\r\nConnection: close\r\n\r\n"));
    await until("the reads", async () => (await s.metric('ccw_reads_total{result="messages"}')) === 60);
    for (let i = 0; i < 5; i++) await (await fetch(`${s.url}/channel-context/b`)).text();
    const received = Buffer.concat(await slow.toArray()).toString();
    expect([received.includes("BBBB"), received.match(/"cursorReset":false\}/g).length]).toEqual([false, 60]);
  });
});

describe("the transfer budget", () => {
  afterEach(() => vi.useRealTimers());

  it("cuts off idle transfers only as far as needed, dripping ones later, and any that stays idle", () => {
    vi.useFakeTimers();
    const budget = new TransferBudget(100);
    const cut: string[] = [];
    const begin = (name: string) => budget.begin(60, () => cut.push(name));
    const dripping = begin("dripping");
    const drip = setInterval(() => dripping.advance(), 500);
    begin("idle");
    vi.advanceTimersByTime(15_000);
    expect(cut).toEqual(["idle"]);
    begin("newcomer");
    vi.advanceTimersByTime(500);
    expect(cut).toEqual(["idle", "dripping"]);
    vi.advanceTimersByTime(LIMITS.requestMs);
    clearInterval(drip);
    expect([cut.at(-1), vi.getTimerCount()]).toEqual(["newcomer", 0]);
  });
});
