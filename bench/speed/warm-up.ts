import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { RunningService } from "../../test/support/service.ts";
import { printTable, whole } from "../table.ts";
import { ROUNDS, ratio, spread } from "./compare.ts";
import { BOTH_CORES, metricOf, SCRATCH, startOurs, stopAll } from "./machine.ts";
import { promptText } from "./text.ts";
import { channelOf, populate, qhorusEvent, range, USUAL } from "./traffic.ts";
import { assertTurnsWereReal } from "./turns.ts";

const AGENTS = range(20);
/** The sides alternate after so many turns of each agent. */
const TURNS_EACH = 5;
/** How many turns each phase has. */
const PHASES = [500, 2500, 3000];

const cpuSeconds = (service: RunningService) => metricOf(service, "process_cpu_seconds_total");

async function takeTurns({ client }: RunningService, agent: number): Promise<void> {
  for (const turn of range(TURNS_EACH)) {
    await client.send([qhorusEvent(channelOf(agent, turn % USUAL.channels))]);
    const { turnId } = await client.turn(`agent-${agent}`, { session: "session-0", prompt: promptText() });
    await client.confirm(`agent-${agent}`, turnId);
  }
}

/** Starts a new service for each of these settings. Gives, for each, the CPU seconds of each phase. */
async function costsOf(settings: Record<string, string>[]): Promise<number[][]> {
  const sides = [];
  for (const env of settings) {
    const service = await startOurs(env, BOTH_CORES);
    assert.equal(service.output().includes("untuned"), "NODE_OPTIONS" in env, "the compiler's flags are not as meant");
    await populate(service, { ...USUAL, agents: AGENTS });
    sides.push({ service, costs: [] as number[] });
  }
  for (const turns of PHASES) {
    const before = await Promise.all(sides.map(({ service }) => cpuSeconds(service)));
    for (const _ of range(turns / (TURNS_EACH * AGENTS.length))) {
      for (const { service } of sides) await Promise.all(AGENTS.map((agent) => takeTurns(service, agent)));
    }
    for (const [place, { service, costs }] of sides.entries())
      costs.push((await cpuSeconds(service)) - (before[place] as number));
  }
  for (const { service } of sides) await assertTurnsWereReal(service);
  await stopAll();
  return sides.map(({ costs }) => costs);
}

export async function warmUp(): Promise<void> {
  if (!process.versions.node.startsWith("20.")) return console.log("\nThe compiler is tuned only on Node 20.");
  const outfile = join(SCRATCH, "untuned-compiler.mjs");
  await build({ entryPoints: [fileURLToPath(new URL("./untuned-compiler.ts", import.meta.url))], outfile });
  const settings: Record<string, string>[] = [{}, { NODE_OPTIONS: `--import=${outfile}` }];

  const rounds: number[][][] = [];
  // The service that starts first tends to be the slower one.
  for (const round of range(ROUNDS))
    rounds.push(round % 2 ? (await costsOf(settings.toReversed())).reverse() : await costsOf(settings));

  const row = (name: string, phases: number[]) => {
    const sum = (values: number[] = []) => phases.reduce((all, phase) => all + (values[phase] as number), 0);
    const [tuned = [], untuned = []] = [0, 1].map((side) =>
      rounds.map((round) => (1e6 * sum(round[side])) / sum(PHASES)),
    );
    return [name, spread(tuned), ratio(tuned, untuned)];
  };
  printTable(
    "The CPU of a new service, on memory and two cores",
    ["Turns", "µs a turn", "× with the compiler's defaults"],
    [
      ...PHASES.map((turns, phase) => row(`The ${phase === 0 ? "first" : "next"} ${whole(turns)}`, [phase])),
      row("All", range(PHASES.length)),
    ],
  );
}
