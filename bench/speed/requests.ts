import assert from "node:assert/strict";
import { printTable } from "../table.ts";
import { startBare } from "./bare.ts";
import { compare, ratio, spread } from "./compare.ts";
import { Load, sample } from "./load.ts";
import { startOnEachStore } from "./machine.ts";
import { type Call, populate, postCall, range, readCall, USUAL } from "./traffic.ts";
import { assertPostsWereStored } from "./turns.ts";

interface Work {
  name: string;
  calls: [Call, ...Call[]];
  /** Messages in each reply to a read, or in each post. */
  messages: number;
}

const reading = (name: string, messages: number): Work => ({ name, calls: [readCall(0, 300 - messages)], messages });
const posting = (name: string, messages: number): Work => ({
  name,
  calls: [postCall(0, 0, messages), ...range(300 / messages - 1, 1).map((n) => postCall(0, n, messages))],
  messages,
});

/** For one agent with 300 messages. The reads come first, since posts move the window on. */
const WORKS = [
  reading("Read, nothing new", 0),
  reading("Read, 10 new", 10),
  reading("Read, all 300", 300),
  posting("Post one", 1),
  posting("Post batches of 100, in messages", 100),
];

const isPost = ({ calls }: Work) => calls[0].body !== undefined;

async function checkedReply(url: string, work: Work): Promise<string> {
  const text = await sample(url, work.calls[0]);
  const { accepted, messages } = JSON.parse(text);
  assert.equal(accepted ?? messages.length, work.messages);
  return text;
}

export async function requests(): Promise<void> {
  const { services } = await startOnEachStore();
  const { memory, folder, valkey } = services;
  for (const service of [memory, folder, valkey]) await populate(service, { ...USUAL, agents: [0], sessions: 0 });
  const rows = [];
  for (const work of WORKS) {
    const [reply] = await Promise.all([memory, folder, valkey].map(({ url }) => checkedReply(url, work)));
    const loadOn = (url: string) => new Load(url, () => work.calls);
    const rates = await compare({
      bare: loadOn(await startBare({ window: reply, receipt: reply })),
      memory: loadOn(memory.url),
      folder: loadOn(folder.url),
      valkey: loadOn(valkey.url),
    });
    rows.push([
      work.name,
      spread(rates.memory.map((rate) => rate * (isPost(work) ? work.messages : 1))),
      ratio(rates.memory, rates.bare),
      // A read does not touch the folder, so any difference would be noise.
      isPost(work) ? ratio(rates.folder, rates.memory) : "",
      ratio(rates.valkey, rates.memory),
    ]);
  }
  for (const service of [memory, folder, valkey]) await assertPostsWereStored(service);
  const header = ["Work", "Memory, a second", "× bare Fastify", "Data folder, × memory", "Valkey, × memory"];
  printTable("Window reads and posts, for one agent with 3 channels of 100 messages", header, rows);
}
