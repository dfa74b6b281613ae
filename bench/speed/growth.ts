import type { RunningService } from "../../test/support/service.ts";
import { printTable } from "../table.ts";
import { compare, type Rounds, ratio } from "./compare.ts";
import { CONNECTIONS, type Load } from "./load.ts";
import { startOnValkey, startOurs, stopAll } from "./machine.ts";
import { type Crowd, populate, range } from "./traffic.ts";
import { assertTurnsWereReal, TEAM, turnsOn } from "./turns.ts";

type Start = (env: Record<string, string>) => Promise<RunningService>;

const others = (count: number): Crowd => ({
  agents: range(count, CONNECTIONS),
  channels: 3,
  perChannel: 10,
  sessions: 1,
});
const BASE = { team: { ...TEAM, sessions: 6 }, bystanders: others(200) };

const TENFOLD = {
  "Messages in the agent's channels: 3,000": { ...BASE, team: { ...BASE.team, perChannel: 1000 } },
  "Its channels: 30, with 3,000 messages": { ...BASE, team: { ...BASE.team, channels: 30 } },
  "Its sessions: 60": { ...BASE, team: { ...BASE.team, sessions: 60 } },
  "Other agents: 2,000, with their sessions, 6,000 channels and 60,000 messages": { ...BASE, bystanders: others(2000) },
};
type Case = keyof typeof TENFOLD;

async function turnRates(start: Start): Promise<Rounds<Case | "base">> {
  const services: RunningService[] = [];
  const loads: Record<string, Load> = {};
  for (const [name, { team, bystanders }] of Object.entries({ base: BASE, ...TENFOLD })) {
    const service = await start({ CCW_CHANNEL_CAPACITY: String(team.perChannel) });
    for (const crowd of [bystanders, team]) await populate(service, crowd);
    services.push(service);
    loads[name] = turnsOn(service.url);
  }
  const rates = await compare(loads, 2);
  for (const service of services) await assertTurnsWereReal(service);
  await stopAll();
  return rates as Rounds<Case | "base">;
}

export async function growth(): Promise<void> {
  const stores = [await turnRates(startOurs), await turnRates(async (env) => (await startOnValkey(env))[0])];
  printTable(
    "A turn's cost at ten times the size. The base: 3 channels, 300 messages, 6 sessions, 200 other agents",
    ["Ten times as many", "Cost on memory, × base", "Cost on Valkey, × base"],
    (Object.keys(TENFOLD) as Case[]).map((name) => [name, ...stores.map((rates) => ratio(rates.base, rates[name]))]),
  );
}
