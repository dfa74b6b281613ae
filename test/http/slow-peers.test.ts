import { once } from "node:events";
import { request } from "node:http";
import { Duplex } from "node:stream";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { TransferBudget } from "../../src/http/transfer-budget.ts";
import { LIMITS, MiB } from "../../src/protocol/limits.ts";
import { times } from "../store/handle.ts";
import { startApp } from "../support/app.ts";
import { until } from "../support/processes.ts";
import { event } from "../support/service.ts";

const post = (headers: string) => `POST /messages HTTP/1.1\r\nHost: localhost\r\n${headers}\r\n\r\n`;
const get = (agentId: string) => `GET /channel-context/${agentId} HTTP/1.1\r\nHost: localhost\r\n\r\n`;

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
  const limits = { transferBytes: MiB };

  /** A connection with no kernel buffer behind it: the service can write to it only once `resume` is called. */
  function stalledPeer(s, requests: string) {
    const received: Buffer[] = [];
    let resume = () => {};
    let isReading = false;
    const peer = new Duplex({
      read() {},
      write(chunk, _encoding, done) {
        received.push(chunk);
        if (isReading) done();
        else resume = done;
      },
    });
    onTestFinished(() => void peer.destroy());
    s.app.server.emit("connection", peer);
    peer.push(requests);
    return {
      peer,
      text: () => Buffer.concat(received).toString(),
      resume() {
        isReading = true;
        resume();
      },
    };
  }

  it("holds no more stalled uploads than its budget, and still takes an ordinary post", async () => {
    const s = await startApp({ limits });
    const uploads = times(6, () => stalledPeer(s, post(`Content-Length: ${MiB}`) + " ".repeat(400_000)));
    const refused = () => uploads.filter(({ text }) => /^HTTP\/1.1 (429|408)/.test(text()));
    await until("the refusals", () => refused().length >= 4);
    expect((await s.send(event("c", "x"))).status).toBe(200);
  });

  it("cuts off readers that stop reading, and serves one that reads", async () => {
    const s = await startApp({ limits });
    await s.associate("a", ["c"]);
    await s.send(times(7, () => event("c", "x".repeat(60_000))));
    const readers = times(6, () => stalledPeer(s, get("a")));
    await until("the cut", () => readers.filter(({ peer }) => peer.destroyed).length >= 4);
    expect((await (await fetch(`${s.url}/channel-context/a`)).json()).messages).toHaveLength(7);
  });

  it("refuses pipelined reads once the unsent ones fill the budget, and sends the others whole", async () => {
    const s = await startApp({ limits });
    await s.associate("a", ["c"]);
    await s.send(times(4, () => event("c", "x".repeat(60_000))));
    const reader = stalledPeer(s, get("a").repeat(8));
    await until("the refusals", async () => (await s.metric('ccw_refusals_total{code="too_busy"}')) === 3);
    reader.resume();
    await until("the replies", () => reader.text().match(/too_busy/g)?.length === 3);
    expect(reader.text().match(/"cursorReset":false/g)).toHaveLength(5);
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
