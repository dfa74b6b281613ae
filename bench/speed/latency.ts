import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { PluginApi, PromptHook } from "../../src/hosts/openclaw/plugin/host.ts";
import { percentile, printTable } from "../table.ts";
import { Load } from "./load.ts";
import { metricOf, startOurs } from "./machine.ts";
import { mixed, populate, range } from "./traffic.ts";

const PLUGIN = new URL("../../dist/openclaw-plugin/index.js", import.meta.url).href;
const HEADER = ["Work", "p50, ms", "p99, ms", "Slowest, ms"];
const TTL_SECONDS = 30;
const TURNS = { warmUp: 50, timed: 1000 };

export async function latencyUnderLoad(): Promise<void> {
  // The channels have room to spare, so the first 100,000 messages leave by expiry and not by eviction.
  const service = await startOurs({ CCW_TTL: `${TTL_SECONDS}s`, CCW_CHANNEL_CAPACITY: "1000" });
  const load = new Load(service.url, mixed(1000, "limit=10"));
  const filledFrom = Date.now();
  await populate(service, 1000, 100);
  const seconds = Math.ceil((Date.now() - filledFrom) / 1000) + 2;
  await load.run(2);
  const steady = await load.run(seconds);
  assert.equal(await metricOf(service, "ccw_expiries_total"), 0);
  await sleep(filledFrom + (TTL_SECONDS - 1) * 1000 - Date.now());
  const expiring = await load.run(seconds);
  assert.ok((await metricOf(service, "ccw_expiries_total")) >= 100_000);
  const runs = Object.entries({ Steady: steady, "While 100,000 messages expire": expiring });
  const rows = runs.map(([work, run]) => [work, ...[run.p50, run.p99, run.max].map((ms) => ms.toFixed(1))]);
  printTable(
    "Latency at full load: 1,000 agents read their newest 10, and every tenth request is a post",
    HEADER,
    rows,
  );
}

export async function pluginTurn(): Promise<void> {
  const service = await startOurs();
  await populate(service, 3, 100);
  const plugin: { register(api: PluginApi): void } = (await import(PLUGIN)).default;
  let hook: PromptHook | undefined;
  plugin.register({
    pluginConfig: { baseUrl: service.url },
    config: { plugins: { entries: { "channel-context": { hooks: { allowConversationAccess: true } } } } },
    logger: { warn: assert.fail, error: assert.fail },
    on: (_name, handler) => (hook = handler),
  });

  const times: number[] = [];
  for (const turn of range(TURNS.warmUp + TURNS.timed)) {
    const started = performance.now();
    // The empty history makes all 300 messages new in every turn.
    const injection = await hook?.(
      { prompt: `Review the invoice in report ${turn % 300}`, messages: [] },
      { agentId: "agent-0" },
    );
    times.push(performance.now() - started);
    assert.match(JSON.stringify(injection), new RegExp(`Report ${turn % 300}:`));
  }
  const summary = (some: number[]) => [0.5, 0.99, 1].map((share) => percentile(some, share).toFixed(1));
  printTable("What the plugin adds to a turn: fetch and briefing, at 300 new messages", HEADER, [
    [`The first ${TURNS.warmUp} turns of a process`, ...summary(times.slice(0, TURNS.warmUp))],
    ["The next 1,000", ...summary(times.slice(TURNS.warmUp))],
  ]);
}
