// Feeds odd texts at two sizes through all that reads text, and fails if the CPU time grows much faster than the size.
import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { pino } from "pino";
import { describeMessage } from "../../src/cli/message-text.ts";
import { readEvents } from "../../src/cli/send/event-reader.ts";
import { ChannelClient, HttpError } from "../../src/client/index.ts";
import { readSettings } from "../../src/config/settings.ts";
import { Metrics } from "../../src/http/metrics.ts";
import { LIMITS } from "../../src/protocol/limits.ts";
import { startService } from "../../src/server/service.ts";
import { oneLine } from "../../src/terminal/output.ts";
import { type MakeText, ODD_TEXTS, PROSE } from "./texts.ts";

const LARGE_BYTES = LIMITS.contentBytes - 100;
const GROWTH = 8;
/** Linear time gives at most GROWTH, and quadratic time up to its square. */
const WORST_RATIO = 3 * GROWTH;
/** A collection or a compilation can spoil one measurement, but not all. */
const TRIES = 5;

const settings = readSettings({ CCW_PORT: "0", CCW_DATA_DIR: "off", CCW_MODEL: "off" });
const service = await startService(settings, pino({ enabled: false }), new Metrics());
const client = new ChannelClient({ baseUrl: service.url, timeoutMs: 120_000 });

const event = (channelId: string) => ({ channelId, senderId: "finance", messageType: "STATUS" });
const refused = (call: Promise<unknown>) => call.catch((error) => error instanceof HttpError || Promise.reject(error));

/** In this order, for an agent that reads and posts on a channel of the same id. */
const STEPS: Record<string, (id: string, text: string) => Promise<unknown>> = {
  ingest: (id, text) => client.send({ ...event(id), content: text, topic: text, occurredAt: text, [text]: 1 }),
  turn: (id) => client.turn(id, { session: "main", prompt: "Any note at the end?" }),
  prompt: (id, text) => client.turn(id, { session: "main", prompt: text }),
  search: (id, text) => client.search(id, { query: text }),
  inspection: (id, text) => client.inspect(id, { prompt: text, search: `${text.slice(0, 500)} end` }),
  post: (id, text) => client.post(id, { content: text, messageType: "QUERY" }),
  ids: (id, text) =>
    Promise.all([
      refused(client.send({ ...event(id), senderId: text })),
      refused(client.post(id, { content: "x", target: text })),
      refused(client.search(id, { senderId: text, channelId: text })),
    ]),
  "send's input": async (id, text) => {
    const input = Buffer.from(JSON.stringify({ ...event(id), content: text }));
    const chunks = Array.from({ length: input.length / 64 + 1 }, (_, n) => input.subarray(64 * n, 64 * (n + 1)));
    await Readable.from(readEvents(Readable.from(chunks))).toArray();
  },
  terminal: async (id, text) =>
    (await client.getContext(id)).messages.map((each) => describeMessage(each) + oneLine(text)),
};

/** The CPU milliseconds of each step. */
async function measure(text: string): Promise<number[]> {
  const id = randomUUID();
  await client.associate(id, [id], { tags: ["can:post"] });
  const times: number[] = [];
  for (const step of Object.values(STEPS)) {
    const before = process.cpuUsage();
    await step(id, text);
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
  }
  await client.deleteChannel(id);
  return times;
}

async function growthOf(make: MakeText) {
  const least = Object.keys(STEPS).map((step) => ({ step, ratio: Infinity, ms: Infinity }));
  for (let tried = 0; tried < TRIES && least.some(({ ratio }) => ratio > WORST_RATIO); tried++) {
    const [small, large] = [await measure(make(LARGE_BYTES / GROWTH)), await measure(make(LARGE_BYTES))];
    for (const [at, row] of least.entries()) {
      const [smallMs = 0, ms = 0] = [small[at], large[at]];
      if (ms / smallMs < row.ratio) Object.assign(row, { ratio: ms / smallMs, ms });
    }
  }
  return least;
}

for (let warmUp = 0; warmUp < 10; warmUp++) await growthOf(PROSE);
const rows = [];
for (const [text, make] of ODD_TEXTS) rows.push(...(await growthOf(make)).map((row) => ({ text, ...row })));
await service.stop();

rows.sort((a, b) => b.ratio - a.ratio);
const faults = rows.filter(({ ratio }) => ratio > WORST_RATIO);
console.log(
  `${ODD_TEXTS.size} texts at ${GROWTH} times the size: ${faults.length} steps cost over ${WORST_RATIO} times as much.`,
);
for (const { text, step, ratio, ms } of rows.slice(0, faults.length + 5)) {
  console.log(`${step.padEnd(14)}${text.padEnd(24)}${ratio.toFixed(1).padStart(6)} times, ${ms.toFixed(0)} ms`);
}
if (faults.length > 0) process.exitCode = 1;
