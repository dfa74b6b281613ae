import { LIMITS } from "../../src/protocol/limits.ts";
import { printTable, whole } from "../table.ts";
import { infoSum, metricOf, startOnValkey } from "./machine.ts";
import { channelId, qhorusEvent, range } from "./traffic.ts";

export async function valkeyAtLimits(): Promise<void> {
  const [service, server] = await startOnValkey();
  const { client } = service;
  await server.call("CONFIG", "SET", "slowlog-log-slower-than", 500, "slowlog-max-len", 10_000);
  const rows: string[][] = [];
  async function longestScript(work: string, run: () => Promise<unknown>): Promise<void> {
    await server.call("SLOWLOG", "RESET");
    await run();
    const entries = await server.call<[number, number, number][]>("SLOWLOG", "GET", -1);
    rows.push([work, whole(Math.max(0, ...entries.map(([, , micros]) => micros)) / 1000)]);
  }
  const channels = range(LIMITS.channelsPerAgent);
  const postToEach = (target?: string) => client.send(channels.map((channel) => ({ ...qhorusEvent(channel), target })));

  const emptyBytes = await infoSum(server, "used_memory");
  for (const _ of range(100)) await postToEach();
  const overhead = ((await infoSum(server, "used_memory")) - emptyBytes) / (await metricOf(service, "ccw_bytes_held"));

  const tags = range(LIMITS.tagsPerAgent).map((n) => `role:${n}`);
  await longestScript("Associate 1,000 channels with 100 tags", () =>
    client.associate("wide", channels.map(channelId), { tags }),
  );
  await longestScript("Read the newest 10,000 of 1,000 full channels", () =>
    client.getContext("wide", { limit: 10_000 }),
  );
  await longestScript("A turn on those channels", () => client.turn("wide", { session: "main" }));
  await longestScript("Post 1,000 messages to full channels", () => postToEach("another-agent"));
  for (const _ of range(99)) await postToEach("another-agent");
  await longestScript("Read past 100,000 messages that are all for others", () => client.getContext("wide"));
  for (const from of range(1000)) {
    await Promise.all(range(20, 20 * from).map((n) => client.associate(`reader-${n}`, ["popular"])));
  }
  await longestScript("Delete a channel that 20,000 agents read", () =>
    client.deleteChannel("popular", { timeoutMs: 120_000 }),
  );
  printTable("How long one script holds the shard, at the limits", ["Work", "Longest script, ms"], rows);
  console.log(`\nValkey used ${overhead.toFixed(2)} bytes for each byte counted against CCW_MAX_BYTES.`);
}
