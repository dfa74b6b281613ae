import { EventEmitter } from "node:events";
import { setImmediate } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { connectionsTaken } from "../../src/http/new-connections.ts";
import { Abandoned, ReadQueue } from "../../src/http/read-queue.ts";
import { times } from "../store/handle.ts";
import { stopClock } from "../support/clock.ts";

const [OURS, THEIRS] = [{ ready: async () => {} }, { ready: async () => {} }];
const requestOf = (agentId: string, window = OURS) => ({
  params: { agentId },
  caller: { window },
  raw: { socket: { destroyed: false } },
});
const queueOf = (patienceMs = 60_000, server = new EventEmitter()) =>
  new ReadQueue(patienceMs, connectionsTaken(server));
const answer = async () => "answered";

/** Work that lasts until `open` is called. */
function gate() {
  const started: string[] = [];
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  const held = (name: string) => () => {
    started.push(name);
    return opened;
  };
  return { started, open, held };
}

it("answers other agents, and a namesake in another tenant, while one agent floods", async () => {
  const [queue, { open, held }] = [queueOf(), gate()];
  const flood = times(30, () => queue.run(requestOf("a"), held("flood")));
  expect(await queue.run(requestOf("b"), answer)).toBe("answered");
  expect(await queue.run(requestOf("a", THEIRS), answer)).toBe("answered");
  open();
  await Promise.all(flood);
});

it("gives no place in the common line to a tenant whose window is still loading", async () => {
  const [queue, { open, held }] = [queueOf(), gate()];
  const loading = { ready: held("load") };
  const waiting = times(30, (i) => queue.run(requestOf(`a${i}`, loading), held("turn")));
  expect(await queue.run(requestOf("a"), answer)).toBe("answered");
  open();
  await Promise.all(waiting);
});

it("refuses the late part of one agent's flood, and nobody else who was as late", async () => {
  stopClock();
  const [queue, { started, open, held }] = [queueOf(50), gate()];
  const flood = Promise.allSettled(times(12, () => queue.run(requestOf("a"), held("flood"))));
  const others = Promise.all(times(40, (i) => queue.run(requestOf(`b${i % 20}`), held("bystander"))));
  while (started.length === 0) await setImmediate();
  vi.advanceTimersByTime(100);
  open();
  await others;
  expect((await flood).map(({ reason }) => reason?.code)).toEqual(times(12, (i) => (i < 8 ? undefined : "too_busy")));
});

it("drops the reads of callers that hung up", async () => {
  const [queue, { started, open, held }] = [queueOf(), gate()];
  const requests = times(20, () => requestOf("a"));
  const jobs = Promise.allSettled(requests.map((request) => queue.run(request, held("read"))));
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
  const jobs: Promise<unknown>[] = [];
  for (let i = 0; i < 100; i++) {
    server.emit("connection");
    jobs.push(queue.run(requestOf(`a${i}`), async () => void done++));
    vi.advanceTimersByTime(msEach);
    await setImmediate();
  }
  expect(done).toSatisfy(isRight);
  await Promise.all(jobs);
});
