import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { Abandoned, ReadQueue } from "../../src/http/read-queue.ts";
import { TooHeavy } from "../../src/window/store.ts";
import { times } from "../store/handle.ts";

const [TENANT, OTHER_TENANT] = [{}, {}];
const requestOf = (agentId: string, window = TENANT) => ({
  params: { agentId },
  caller: { window },
  raw: { socket: { destroyed: false } },
});

/** Heavy work that lasts until `open` is called. */
function gate() {
  const started: string[] = [];
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  const heavy =
    (name: string) =>
    async ({ isLight }) => {
      if (isLight) throw new TooHeavy();
      started.push(name);
      await opened;
    };
  return { started, open, heavy };
}

it("answers light work while heavy work queues, and lets tenants take turns at that", async () => {
  const [queue, { started, open, heavy }] = [new ReadQueue(60_000), gate()];
  const jobs = [
    ...times(5, (i) => queue.brief(requestOf(`big${i}`), heavy("ours"))),
    queue.brief(requestOf("big", OTHER_TENANT), heavy("theirs")),
  ];
  expect(await queue.brief(requestOf("small"), async () => "answered")).toBe("answered");
  await expect.poll(() => started).toEqual(["ours"]);
  open();
  await Promise.all(jobs);
  expect(started.indexOf("theirs")).toBe(1);
});

it("refuses only what waited too long behind its own agent, and never a read that asked to wait", async () => {
  const [queue, { open, heavy }] = [new ReadQueue(1), gate()];
  const jobs = [
    ...["a", "a", "b"].map((agentId) => queue.brief(requestOf(agentId), heavy(agentId))),
    ...times(6, () => queue.read(requestOf("a"), true, heavy("waiting"))),
  ];
  await sleep(5);
  open();
  const codes = (await Promise.allSettled(jobs)).map(({ reason }) => reason?.code);
  expect(codes).toEqual([undefined, "too_busy", ...times(7, () => undefined)]);
});

it("drops the reads of callers that hung up", async () => {
  const [queue, { started, open, heavy }] = [new ReadQueue(60_000), gate()];
  const requests = times(20, (i) => requestOf(`a${i % 2}`));
  const jobs = Promise.allSettled(requests.map((request) => queue.read(request, false, heavy("read"))));
  await expect.poll(() => started).toHaveLength(1);
  for (const { raw } of requests) raw.socket.destroyed = true;
  open();
  expect([(await jobs).filter(({ reason }) => reason instanceof Abandoned).length, started.length]).toEqual([19, 1]);
});
