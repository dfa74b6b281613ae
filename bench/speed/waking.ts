import assert from "node:assert/strict";
import { setMaxListeners } from "node:events";
import { LIMITS } from "../../src/protocol/limits.ts";
import { until } from "../../test/support/processes.ts";
import type { RunningService } from "../../test/support/service.ts";
import { median, printTable } from "../table.ts";
import { alternate, decimal, ratio, spread } from "./compare.ts";
import { cpuMsDuring, metricOf, startOurs } from "./machine.ts";
import { promptText } from "./text.ts";
import { channelId, populate, postBody, qhorusEvent, range, USUAL } from "./traffic.ts";

const WAITERS = range(1000);
const [THEIR_CHANNEL, ANOTHER_CHANNEL] = [900, 901];
const CALLS_A_ROUND = 15;
const POSTS_A_ROUND = 300;

export async function waking(): Promise<void> {
  const [idle, busy] = [await startOurs(), await startOurs()];
  for (const service of [idle, busy]) {
    for (const waiter of WAITERS) await service.client.associate(`waiter-${waiter}`, [channelId(THEIR_CHANNEL)]);
  }
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const wakes = WAITERS.map((waiter) => wakeOf(busy, `waiter-${waiter}`, stop.signal).catch(() => undefined));
  try {
    await until("the waiting calls", async () => (await metricOf(busy, "ccw_waiting_readers")) === WAITERS.length);
    await postCosts(idle, busy);
    await latencies(busy, wakes);
  } finally {
    stop.abort();
  }
}

/** Gives the number of the message that woke the agent. */
async function wakeOf(service: RunningService, agentId: string, signal: AbortSignal): Promise<number> {
  const wake = await service.client.wake(agentId, { session: "main", waitMs: LIMITS.waitMs, signal });
  return wake?.windowSeq ?? wakeOf(service, agentId, signal);
}

async function postCosts(idle: RunningService, busy: RunningService): Promise<void> {
  const sides = {
    "Nobody waits": [idle, THEIR_CHANNEL],
    "1,000 wait on another channel": [busy, ANOTHER_CHANNEL],
    "1,000 wait on its channel": [busy, THEIR_CHANNEL],
  } as const;
  const names = Object.keys(sides) as (keyof typeof sides)[];
  const costs = await alternate(names, async (name) => {
    const [service, channel] = sides[name];
    const spent = await cpuMsDuring([service.child.pid], async () => {
      for (const _ of range(POSTS_A_ROUND)) await postBody(service, JSON.stringify(qhorusEvent(channel)));
    });
    return spent / POSTS_A_ROUND;
  });
  printTable(
    "A post that wakes nobody",
    ["Agents", "CPU, ms", "× when nobody waits"],
    names.map((name) => [name, spread(costs[name], decimal), ratio(costs[name], costs["Nobody waits"])]),
  );
}

async function latencies(service: RunningService, wakes: Promise<number | undefined>[]): Promise<void> {
  await populate(service, { ...USUAL, agents: [0] });
  let waiter = 0;
  const sides = {
    turn: () => service.client.turn("agent-0", { session: "main", prompt: promptText() }),
    async wake() {
      const request = { ...qhorusEvent(THEIR_CHANNEL), messageType: "COMMAND", target: `waiter-${waiter}` };
      const [{ currentWindowSeq }, woken] = await Promise.all([service.client.send(request), wakes[waiter++]]);
      assert.equal(woken, currentWindowSeq);
    },
  };
  const ms = await alternate(["turn", "wake"], async (side) => {
    const times = [];
    for (const _ of range(CALLS_A_ROUND)) {
      const started = performance.now();
      await sides[side]();
      times.push(performance.now() - started);
    }
    return median(times);
  });
  printTable(
    "Latency while 1,000 agents wait on one channel",
    ["Call", "ms", "× a turn"],
    [
      ["A turn by words over 300 messages", spread(ms.turn, decimal), ""],
      ["From a request's post to the wake's answer", spread(ms.wake, decimal), ratio(ms.wake, ms.turn)],
    ],
  );
}
