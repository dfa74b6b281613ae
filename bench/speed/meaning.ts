import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fetchModel } from "../../src/meaning/download.ts";
import { loadEncoder } from "../../src/meaning/encoder.ts";
import { printTable } from "../table.ts";
import { alternate, decimal, ratio, spread } from "./compare.ts";
import { cpuMsDuring, metricOf, startWithModel } from "./machine.ts";
import { promptText, sentence } from "./text.ts";
import { channelId, qhorusEvent, range, takeTurn } from "./traffic.ts";

const CHANNELS = range(10);
const PER_CHANNEL = 300;
const PROMPTS = range(20).map(promptText);

export async function meaning(): Promise<void> {
  const service = await startWithModel();
  const { client, child } = service;
  await client.associate("agent-0", [channelId(0)]);
  await client.associate("agent-1", CHANNELS.map(channelId));
  await client.send({ ...qhorusEvent(0), content: "We adopted a greyhound, and she must never be left alone." });
  const embedding = await cpuMsDuring([child.pid], async () => {
    for (const channel of CHANNELS) {
      await client.send(range(PER_CHANNEL).map(() => ({ ...qhorusEvent(channel), content: sentence() })));
    }
    while (await metricOf(service, "ccw_messages_unembedded")) await sleep(1000);
  });
  // Without recap, one turn covers all that is new.
  for (const agentId of ["agent-0", "agent-1"]) {
    await client.confirm(agentId, (await client.turn(agentId, { session: "main", recap: false })).turnId);
  }
  assert.match(await takeTurn(service, 0, "Find a dog sitter"), /greyhound/, "nothing is recalled by meaning");

  const embed = await loadEncoder(await fetchModel());
  const sides = {
    "The model alone, for the prompt": { pid: process.pid, run: embed },
    "A turn over 300 messages": { pid: child.pid, run: (prompt: string) => takeTurn(service, 0, prompt) },
    "A turn over 3,000 messages": { pid: child.pid, run: (prompt: string) => takeTurn(service, 1, prompt) },
  };
  const names = Object.keys(sides) as (keyof typeof sides)[];
  const costs = await alternate(names, async (name) => {
    const spent = await cpuMsDuring([sides[name].pid], async () => {
      for (const prompt of PROMPTS) await sides[name].run(prompt);
    });
    return spent / PROMPTS.length;
  });
  printTable(
    "Turns with meaning, on a data folder",
    ["Work", "CPU, ms", "× the model alone", "× a turn over 300"],
    names.map((name) => [
      name,
      spread(costs[name], decimal),
      ratio(costs[name], costs["The model alone, for the prompt"]),
      ratio(costs[name], costs["A turn over 300 messages"]),
    ]),
  );
  console.log(`\nA message of one sentence took ${decimal(embedding / (CHANNELS.length * PER_CHANNEL))} ms to embed.`);
}
