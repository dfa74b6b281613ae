import assert from "node:assert/strict";
import { LIMITS } from "../../src/protocol/limits.ts";
import type { RunningService } from "../../test/support/service.ts";
import { VALKEY_PROGRAMS, ValkeyServer } from "../../test/support/valkey.ts";
import { printTable, whole } from "../table.ts";
import { assertPostsWereStored, windowAfter } from "./beside-peers.ts";
import { type Call, compare, Load } from "./load.ts";
import { metricOf, onServerCore, requireProgram, startOurs, stopLater } from "./machine.ts";
import { channelId, populate, posts, qhorusEvent, range } from "./traffic.ts";

async function startOnValkey(): Promise<[ValkeyServer, RunningService]> {
  const server = await ValkeyServer.create(requireProgram("install Valkey or Redis 7+", ...VALKEY_PROGRAMS));
  stopLater(() => server.dispose());
  await onServerCore(() => server.start());
  return [server, await startOurs({ CCW_STORE: server.url })];
}

async function infoSum(server: ValkeyServer, ...fields: string[]): Promise<number> {
  const info = await server.call("INFO");
  return fields.reduce((sum, field) => sum + Number(new RegExp(`^${field}:(\\S+)`, "m").exec(info)?.[1]), 0);
}

export async function valkeyBesideMemory(): Promise<void> {
  const [[server, remote], local] = [await startOnValkey(), await startOurs()];
  for (const service of [remote, local]) await populate(service, 3, 100);
  const seen = async ({ client }: RunningService) =>
    (await client.getContext("agent-0")).messages.map((m) => m.content);
  assert.deepEqual(await seen(remote), await seen(local));

  const works: [string, Call[], number][] = [
    ["Read, nothing new", [windowAfter(300)], 1],
    ["Read, 10 new", [windowAfter(290)], 1],
    ["Read, all 300", [windowAfter(0)], 1],
    ["Post one", posts(30_000, 3), 1],
    ["Post batches of 100, in messages", posts(300, 3, 100), 100],
  ];
  const cpuSeconds = () => infoSum(server, "used_cpu_sys", "used_cpu_user");
  const rows = [];
  for (const [work, calls, size] of works) {
    const valkey = new Load(remote.url, calls);
    const result = await compare({ valkey, memory: new Load(local.url, calls) });
    const before = await cpuSeconds();
    const { requests } = await valkey.run(3);
    const seconds = ((await cpuSeconds()) - before) / (requests * size);
    rows.push([
      work,
      whole(result.rate("valkey") * size),
      result.ratio("valkey", "memory").toFixed(2),
      whole(seconds * 1e6),
      whole(1 / seconds),
    ]);
  }
  await assertPostsWereStored(remote);
  const header = ["Work", "A second", "× memory store", "Valkey's CPU, µs each", "One shard's ceiling, a second"];
  printTable("The Valkey store, with the service and Valkey sharing one core", header, rows);
}

export async function valkeyAtLimits(): Promise<void> {
  const [server, service] = await startOnValkey();
  const { client } = service;
  const slow = { timeoutMs: 120_000 };
  await server.call("CONFIG", "SET", "slowlog-log-slower-than", 500, "slowlog-max-len", 10_000);
  const rows: string[][] = [];
  async function longestScript(work: string, run: () => Promise<unknown>): Promise<void> {
    await server.call("SLOWLOG", "RESET");
    await run();
    const entries = await server.call<[number, number, number][]>("SLOWLOG", "GET", -1);
    rows.push([work, whole(Math.max(0, ...entries.map(([, , micros]) => micros)) / 1000)]);
  }

  const emptyBytes = await infoSum(server, "used_memory");
  await populate(service, 1000, 100);
  const overhead = ((await infoSum(server, "used_memory")) - emptyBytes) / (await metricOf(service, "ccw_bytes_held"));
  const channels = range(LIMITS.channelsPerAgent).map(channelId);
  const tags = range(LIMITS.tagsPerAgent).map((n) => `role:${n}`);
  const hidden = (from: number) =>
    range(1000, from).map((id) => ({ ...qhorusEvent(id, id % 1000), target: "another-agent" }));
  await longestScript("Associate 1,000 channels with 100 tags", () => client.associate("wide", channels, { tags }));
  await longestScript("Read the newest 10,000 of 1,000 full channels", () =>
    client.getContext("wide", { limit: 10_000 }),
  );
  await longestScript("Post 1,000 messages to full channels", () => client.send(hidden(1e6)));
  for (const batch of range(99, 1)) await client.send(hidden(1e6 + 1000 * batch));
  await longestScript("Read past 100,000 messages that are all for others", () => client.getContext("wide"));
  for (const from of range(200))
    await Promise.all(range(100, 100 * from).map((n) => client.associate(`reader-${n}`, ["popular"])));
  await longestScript("Delete a channel that 20,000 agents read", () => client.deleteChannel("popular", slow));
  printTable("How long one script holds the shard, at the limits", ["Work", "Longest script, ms"], rows);
  console.log(`\nValkey used ${overhead.toFixed(2)} bytes for each byte counted against CCW_MAX_BYTES.`);
}
