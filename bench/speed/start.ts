import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ChannelClient } from "../../src/client/index.ts";
import { until } from "../../test/support/processes.ts";
import { printTable, whole } from "../table.ts";
import { alternate, decimal, ratio, spread } from "./compare.ts";
import { metricOf, newDataDir, SCRATCH, startOurs, startValkey } from "./machine.ts";
import { channelId, qhorusEvent, range } from "./traffic.ts";

const CHANNELS = 3000;
const OTHER_TOKEN = "the-token-of-another-tenant";

export async function start(): Promise<void> {
  const tokens = { CCW_ADMIN_TOKEN: "the-token-of-the-full-tenant", CCW_TOKENS_FILE: join(SCRATCH, "tokens.json") };
  writeFileSync(tokens.CCW_TOKENS_FILE, JSON.stringify([{ token: OTHER_TOKEN, role: "admin", tenant: "other" }]));
  const sides = {
    folder: { ...tokens, CCW_DATA_DIR: newDataDir() },
    valkey: { ...tokens, ...(await startValkey()).env },
  };
  const [messages] = await Promise.all([fill(sides.folder), fill(sides.valkey)]);

  const othersWaits: number[] = [];
  const seconds = await alternate(["folder", "valkey"], async (side) => {
    const started = performance.now();
    const service = await startOurs(sides[side]);
    const loaded = new AbortController();
    const othersWait = side === "valkey" && slowestPost(service.url, loaded.signal);
    const { messages } = await until("the window", () => service.client.getContext("agent"), 120_000);
    const elapsed = (performance.now() - started) / 1000;
    loaded.abort();
    if (othersWait) othersWaits.push(await othersWait);
    assert.ok(messages.length > 0, "the window is empty");
    await service.stop();
    return elapsed;
  });
  printTable(
    `From a start to the first read of a full window, of ${whole(messages)} messages`,
    ["Store", "Seconds", "× a data folder", "Another tenant's slowest post meanwhile, ms"],
    [
      ["A data folder", spread(seconds.folder, decimal), "", ""],
      ["Valkey", spread(seconds.valkey, decimal), ratio(seconds.valkey, seconds.folder), spread(othersWaits)],
    ],
  );
}

/** Gives the number of messages that it took. */
async function fill(env: Record<string, string>): Promise<number> {
  const service = await startOurs(env);
  await service.client.associate("agent", [channelId(0)]);
  let sent = 0;
  while (!(await metricOf(service, 'ccw_evictions_total{cause="bytes"}'))) {
    await service.client.send(range(1000).map(() => qhorusEvent(sent++ % CHANNELS)));
  }
  await service.stop();
  return sent;
}

async function slowestPost(baseUrl: string, stop: AbortSignal): Promise<number> {
  const client = new ChannelClient({ baseUrl, token: OTHER_TOKEN, timeoutMs: 20_000 });
  let slowest = 0;
  while (!stop.aborted) {
    const started = performance.now();
    await client.send(qhorusEvent(0));
    slowest = Math.max(slowest, performance.now() - started);
    await sleep(50);
  }
  return slowest;
}
