import assert from "node:assert/strict";
import type { RunningService } from "../../test/support/service.ts";
import { printTable, whole } from "../table.ts";
import { startBare } from "./bare.ts";
import { compare, ratio, spread } from "./compare.ts";
import { CONNECTIONS, Load, sample } from "./load.ts";
import { infoSum, metricOf, startOnEachStore } from "./machine.ts";
import { type Call, populate, range, turnCalls, USUAL } from "./traffic.ts";

/** One agent for each connection. */
export const TEAM = { ...USUAL, agents: range(CONNECTIONS) };
export const turnsOn = (url: string) => new Load(url, turnCalls, "turns");

export async function turns(): Promise<void> {
  const { services, server } = await startOnEachStore();
  for (const service of Object.values(services)) await populate(service, TEAM);
  const [post, turn] = turnCalls(0) as [Call, Call];
  const { url } = services.memory;
  const bare = await startBare({ receipt: await sample(url, post), turn: await sample(url, turn) });

  const loads = {
    bare: turnsOn(bare),
    memory: turnsOn(url),
    folder: turnsOn(services.folder.url),
    valkey: turnsOn(services.valkey.url),
  };
  const rates = await compare(loads, 3);
  const besideBare = (ours: number[]) => [spread(ours), ratio(ours, rates.bare)];
  printTable(
    "Turns of agents with 300 messages each: a post, the turn and its confirmation",
    ["Server", "Turns a second", "× bare Fastify", "× memory"],
    [
      ["Bare Fastify", spread(rates.bare), "", ""],
      ["Memory", ...besideBare(rates.memory), ""],
      ["Data folder", ...besideBare(rates.folder), ratio(rates.folder, rates.memory)],
      ["Valkey", ...besideBare(rates.valkey), ratio(rates.valkey, rates.memory)],
    ],
  );

  const cpuSeconds = () => infoSum(server, "used_cpu_sys", "used_cpu_user");
  const before = await cpuSeconds();
  const { count } = await loads.valkey.run(3);
  const seconds = ((await cpuSeconds()) - before) / count;
  console.log(
    `\nValkey's own CPU: ${whole(seconds * 1e6)} µs a turn, or ${whole(1 / seconds)} turns a second a shard.`,
  );
  for (const service of Object.values(services)) await assertTurnsWereReal(service);
}

/** An empty text, a duplicate post or a turn without its history would flatter the rate. */
export async function assertTurnsWereReal(service: RunningService): Promise<void> {
  const { turns } = await service.client.history("agent-0", { limit: 3 });
  assert.ok(
    turns.some(({ confirmed, text }) => confirmed && text.length > 5000 && text.includes("\nNew:\n")),
    "the history has no full, confirmed turn",
  );
  await assertPostsWereStored(service);
}

export async function assertPostsWereStored(service: RunningService): Promise<void> {
  assert.equal(await metricOf(service, 'ccw_messages_total{outcome="duplicate"}'), 0, "posts were duplicates");
}
