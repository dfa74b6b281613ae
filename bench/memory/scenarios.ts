import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { request } from "undici";
import { LIMITS, MiB } from "../../src/protocol/limits.ts";
import type { RunningService } from "../../test/support/service.ts";
import { messageText, promptText } from "../speed/text.ts";
import { range } from "../speed/traffic.ts";

export const IS_DEFAULT_BOUND = process.argv.includes("--default-bound");
/** The bound in units of 64 MiB. Agents and turns grow with it, so that they fill the cache and the history as well. */
const SCALE = IS_DEFAULT_BOUND ? 4 : 1;
export const BOUND = SCALE * 64 * MiB;
/** The least that a message counts against the bound beyond its JSON. */
const MESSAGE_OVERHEAD = 512;
const STALLED_PEERS = 200;

const TEXTS = range(5000).map(messageText);
const usual = (id: number) => TEXTS[id % TEXTS.length] ?? "";
const LONG = TEXTS.join("\n").slice(0, 60_000);

const line = (channelId: string, messageId: number, content: string) =>
  `${JSON.stringify({ channelId, messageId, senderId: `worker-${messageId % 7}`, messageType: "STATUS", content })}\n`;

/** Posts `times` the bound from four senders, in batches of up to 1,000 messages or `batchBytes`. */
async function flood({ url }: RunningService, lineOf: (id: number) => string, { times = 10, batchBytes = MiB } = {}) {
  let [id, sent] = [0, 0];
  const sender = async () => {
    while (sent < times * BOUND) {
      let [body, count] = ["", 0];
      for (; count < LIMITS.batchMessages && body.length < batchBytes; count++) body += lineOf(id++);
      sent += body.length + count * MESSAGE_OVERHEAD;
      const reply = await request(`${url}/messages`, { method: "POST", body });
      const text = await reply.body.text();
      if (JSON.parse(text).accepted !== count) throw new Error(`a post was not stored: ${text}`);
    }
  };
  await Promise.all(range(4).map(sender));
}

/** Fills the window, and then has every message read by an agent, so that the caches are full too. */
async function floodWithTurns(service: RunningService, count: number, turnOf: (n: number) => object): Promise<void> {
  const { client } = service;
  const agents = SCALE * 800;
  await flood(service, (id) => line(`c${id % agents}`, id, usual(id)), { times: 1.2 });
  await pLimit(4).map(range(agents), (agent) => client.associate(`a${agent}`, [`c${agent}`]));
  await pLimit(4).map(range(SCALE * count), async (n) => {
    const agentId = `a${n % agents}`;
    const { turnId, shown } = await client.turn(agentId, { session: "main", prompt: promptText(), ...turnOf(n) });
    if (shown.length === 0) throw new Error("a turn showed nothing");
    if (n % 2) await client.confirm(agentId, turnId);
  });
}

/** Opens connections that write these parts and then neither send nor read. */
async function stall({ port }: RunningService, ...parts: (string | Buffer)[]): Promise<void> {
  const sockets = range(STALLED_PEERS).map(() =>
    connect(port, "127.0.0.1")
      .on("error", () => {})
      .pause(),
  );
  for (const socket of sockets) for (const part of parts) socket.write(part);
  await sleep(6000);
  for (const socket of sockets) socket.destroy();
}

function stallSenders(service: RunningService): Promise<void> {
  const head = `POST /messages HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${8 * MiB}\r\n\r\n`;
  return stall(service, head, Buffer.alloc(7 * MiB, " "));
}

async function stallReaders(service: RunningService, meanwhile?: Scenario["run"]): Promise<void> {
  await service.client.associate("a", ["c"]);
  await service.client.send(range(100).map((id) => JSON.parse(line("c", id, LONG))));
  await Promise.all([
    stall(service, "GET /channel-context/a HTTP/1.1\r\nHost: localhost\r\n\r\n"),
    meanwhile?.(service),
  ]);
}

export interface Scenario {
  traffic: string;
  /** What the manual allows for it beyond the ceiling. */
  extraBytes?: number;
  run(service: RunningService): Promise<void>;
}

export const SCENARIOS: Record<string, Scenario> = {
  usual: {
    traffic: "Usual messages, on ever-new channels",
    run: (service) => flood(service, (id) => line(`c${id}`, id, usual(id))),
  },
  empty: {
    traffic: "The same with empty messages",
    run: (service) => flood(service, (id) => line(`c${id}`, id, "")),
  },
  long: {
    traffic: "The same with 60,000 characters, in bodies of 7 MiB",
    run: (service) => flood(service, (id) => line(`c${id}`, id, LONG), { batchBytes: 7 * MiB }),
  },
  mixed: {
    traffic: "One long-lived message among 50 short-lived",
    run: (service) => flood(service, (id) => line(id % 50 ? "busy" : `c${id}`, id, usual(id))),
  },
  turns: {
    traffic: "A full window, then turns of up to 20,000 characters",
    run: (service) => floodWithTurns(service, 8000, () => ({ maxChars: 20_000 })),
  },
  sessions: {
    traffic: "A full window, then turns in ever-new sessions",
    run: (service) => floodWithTurns(service, 20_000, (n) => ({ session: `${n}`.padEnd(200, "-"), maxChars: 1500 })),
  },
  senders: { traffic: "200 senders that stall after 7 MiB", run: stallSenders },
  readers: { traffic: "200 readers that stall in a window of 6 MB", run: stallReaders },
  together: {
    traffic: "A full window and turns, then those senders and readers at once",
    extraBytes: 300 * MiB,
    async run(service) {
      await floodWithTurns(service, 2000, () => ({ maxChars: 20_000 }));
      await stallReaders(service, stallSenders);
    },
  },
};
