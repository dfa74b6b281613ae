import { EventEmitter } from "node:events";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { connectionsTaken } from "../../src/http/queue/new-connections.ts";
import { Abandoned, ReadQueue } from "../../src/http/queue/read-queue.ts";
import { TooHeavy } from "../../src/window/store.ts";
import { times } from "../store/handle.ts";
import { stopClock } from "../support/clock.ts";

const [TENANT, OTHER_TENANT] = [{}, {}];
const [SMALL, MEDIUM, LARGE] = [300, 1400, 10_000];
const requestOf = (agentId: string, window = TENANT) => ({
  params: { agentId },
  caller: { window },
  raw: { socket: { destroyed: false } },
});
const queueOf = (patienceMs = 60_000, server = new EventEmitter()) =>
  new ReadQueue(patienceMs, connectionsTaken(server));

/** Work that reads so many messages. */
const reading =
  (steps: number, then = async () => {}) =>
  async ({ most }) => {
    if (steps > most?.steps) throw new TooHeavy();
    await then();
    return "answered";
  };

/** Work that lasts until `open` is called. */
function gate() {
  const started: string[] = [];
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  const held = (name: string, steps = LARGE) =>
    reading(steps, () => {
      started.push(name);
      return opened;
    });
  return { started, open, held };
}

it("answers smaller work while larger work queues", async () => {
  const [queue, { open, held }] = [queueOf(), gate()];
  const large = times(30, (i) => queue.run("briefing", requestOf(`large${i}`), held("large")));
  expect(await queue.run("briefing", requestOf("a"), reading(MEDIUM))).toBe("answered");
  const medium = times(30, (i) => queue.run("briefing", requestOf(`medium${i}`), held("medium", MEDIUM)));
  expect(await queue.run("briefing", requestOf("a"), reading(SMALL))).toBe("answered");
  open();
  await Promise.all([...large, ...medium]);
});

it.each([SMALL, MEDIUM, LARGE])("lets tenants take turns at briefings of %i messages", async (steps) => {
  const [queue, { started, open, held }] = [queueOf(), gate()];
  const jobs = times(40, (i) => queue.run("briefing", requestOf(`a${i}`), held("ours", steps)));
  await expect.poll(() => started).not.toEqual([]);
  jobs.push(queue.run("briefing", requestOf("a", OTHER_TENANT), held("theirs", steps)));
  await sleep(5);
  open();
  await Promise.all(jobs);
  expect(started.indexOf("theirs")).toBeLessThanOrEqual(8);
});

it("lets no read hold up a post, even of the same agent", async () => {
  const [queue, { started, open, held }] = [queueOf(), gate()];
  const reads = times(10, () => queue.run("read", requestOf("a"), held("read")));
  await expect.poll(() => started).toHaveLength(1);
  expect(await queue.run("post", requestOf("a"), reading(LARGE))).toBe("answered");
  open();
  await Promise.all(reads);
});

it.each([
  ["one agent", () => "a"],
  ["a tenant's many agents", (i: number) => `a${i}`],
])("refuses a flood by %s while the work before it still runs, and nobody else", async (_, agentOf) => {
  const [queue, { started, open, held }] = [queueOf(50), gate()];
  const flood = times(8, (i) => queue.run("briefing", requestOf(agentOf(i)), held("flood")));
  const others = times(2, () => queue.run("briefing", requestOf("bystander", OTHER_TENANT), held("bystander")));
  const refusals = await Promise.allSettled(flood.slice(5));
  expect(refusals.map(({ reason }) => reason.code)).toEqual(times(3, () => "too_busy"));
  open();
  await Promise.all([...flood.slice(0, 5), ...others]);
  await queue.run("briefing", requestOf(agentOf(0)), reading(LARGE));
  expect(started.filter((name) => name === "flood")).toHaveLength(5);
});

it("refuses nobody whose long line is slow through another tenant's work", async () => {
  stopClock();
  const [queue, { started, open, held }] = [queueOf(10), gate()];
  const theirs = queue.run("briefing", requestOf("a", OTHER_TENANT), held("theirs"));
  await vi.waitUntil(() => started.length > 0);
  const ours = times(20, (i) => queue.run("briefing", requestOf(`a${i % 2}`), reading(LARGE)));
  await sleep(20);
  vi.advanceTimersByTime(100);
  await sleep(20);
  open();
  expect(new Set(await Promise.all([theirs, ...ours]))).toEqual(new Set(["answered"]));
});

it.each(["read", "waitingRead", "inspection"] as const)(
  "lets a turn pass its tenant's flood of the kind %s",
  async (kind) => {
    const [queue, { open, held }] = [queueOf(), gate()];
    const flood = times(30, (i) => queue.run(kind, requestOf(`a${i}`), held("flood", MEDIUM)));
    expect(await queue.run("briefing", requestOf("a0"), reading(MEDIUM))).toBe("answered");
    open();
    await Promise.all(flood);
  },
);

it("lets large work give way while smaller work piles up", async () => {
  stopClock();
  const [queue, { started, open, held }] = [queueOf(), gate()];
  const medium = times(10, (i) => queue.run("briefing", requestOf(`a${i}`), held("medium", MEDIUM)));
  await vi.waitUntil(() => started.length === 2);
  const large = (work) => queue.run("read", requestOf("a", OTHER_TENANT), reading(LARGE, work));
  const jobs = [large(async () => void vi.advanceTimersByTime(1000)), large(async () => void started.push("large"))];
  await sleep(400);
  open();
  await Promise.all([...medium, ...jobs]);
  expect(started.indexOf("large")).toBe(10);
});

it("never refuses a post, or a read that asked to wait", async () => {
  const [queue, { open, held }] = [queueOf(1), gate()];
  const jobs = times(20, (i) => [
    queue.run("waitingRead", requestOf(`a${i % 2}`), held("waiting")),
    queue.run("post", requestOf(`a${i % 2}`), held("post")),
  ]);
  await sleep(5);
  open();
  expect(new Set(await Promise.all(jobs.flat()))).toEqual(new Set(["answered"]));
});

it("drops the reads of callers that hung up", async () => {
  const [queue, { started, open, held }] = [queueOf(), gate()];
  const requests = times(20, (i) => requestOf(`a${i % 2}`));
  const jobs = Promise.allSettled(requests.map((request) => queue.run("read", request, held("read"))));
  await expect.poll(() => started).toHaveLength(1);
  for (const { raw } of requests) raw.socket.destroyed = true;
  open();
  expect([(await jobs).filter(({ reason }) => reason instanceof Abandoned).length, started.length]).toEqual([19, 1]);
});

it.each([
  ["takes a burst of connections before most of their turns", 0, (done: number) => done <= 12],
  ["goes on with turns while connections never stop coming", 20, (done: number) => done > 50],
])("%s", async (_, msEach, isRight) => {
  stopClock();
  const server = new EventEmitter();
  const queue = queueOf(60_000, server);
  let done = 0;
  const turn = reading(SMALL, async () => void done++);
  const jobs: Promise<unknown>[] = [];
  for (let i = 0; i < 100; i++) {
    server.emit("connection");
    jobs.push(queue.run("briefing", requestOf(`a${i}`), turn));
    vi.advanceTimersByTime(msEach);
    await setImmediate();
  }
  expect(done).toSatisfy(isRight);
  await Promise.all(jobs);
});
