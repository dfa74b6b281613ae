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
/** The cache is a share of the byte bound. With this one it holds the team's messages in every case but the last. */
const BASE = { team: { ...TEAM, sessions: 6 }, bystanders: others(200), maxBytes: "1GiB" };

const CASES = {
  "Ten times the messages in its channels: 3,000": { ...BASE, team: { ...BASE.team, perChannel: 1000 } },
  "Ten times its channels: 30, with 3,000 messages": { ...BASE, team: { ...BASE.team, channels: 30 } },
  "Ten times its sessions: 60": { ...BASE, team: { ...BASE.team, sessions: 60 } },
  "Ten times the other agents: 2,000, with 6,000 channels and 60,000 messages": { ...BASE, bystanders: others(2000) },
  "None of its messages in the cache": { ...BASE, maxBytes: "16MiB" },
};
type Case = keyof typeof CASES;

async function turnRates(start: Start): Promise<Rounds<Case | "base">> {
  const services: RunningService[] = [];
  const loads: Record<string, Load> = {};
  for (const [name, { team, bystanders, maxBytes }] of Object.entries({ base: BASE, ...CASES })) {
    const service = await start({ CCW_CHANNEL_CAPACITY: String(team.perChannel), CCW_MAX_BYTES: maxBytes });
    for (const crowd of [bystanders, team]) await populate(service, crowd);
    services.push(service);
    loads[name] = turnsOn(service.url);
  }
  const rates = await compare(loads, 4);
  for (const service of services) await assertTurnsWereReal(service);
  await stopAll();
  return rates as Rounds<Case | "base">;
}

export async function growth(): Promise<void> {
  const stores = [await turnRates(startOurs), await turnRates(async (env) => (await startOnValkey(env))[0])];
  printTable(
    "A turn's cost as things grow. The base: 3 channels, 300 messages, 6 sessions, 200 other agents",
    ["Case", "Cost on memory, × base", "Cost on Valkey, × base"],
    (Object.keys(CASES) as Case[]).map((name) => [name, ...stores.map((rates) => ratio(rates.base, rates[name]))]),
  );
}
