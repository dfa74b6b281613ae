import { printTable } from "../table.ts";
import { alternate, decimal, ratio, spread } from "./compare.ts";
import { cpuMsDuring, startOurs, startValkey } from "./machine.ts";
import { channelOf, populate, qhorusEvent, range, takeTurn, USUAL } from "./traffic.ts";

const AGENTS = range(10);
const TURNS_EACH = 15;

export async function turns(): Promise<void> {
  const valkey = await startValkey();
  const sides = {
    "A data folder": { service: await startOurs(), others: [] },
    "Nothing kept": { service: await startOurs({ CCW_DATA_DIR: "off" }), others: [] },
    "Valkey, with its own CPU": { service: await startOurs(valkey.env), others: [valkey.pid] },
  };
  const names = Object.keys(sides) as (keyof typeof sides)[];
  for (const name of names) await populate(sides[name].service, { ...USUAL, agents: AGENTS });

  const costs = await alternate(names, async (name) => {
    const { service, others } = sides[name];
    const converse = async (agent: number) => {
      for (const turn of range(TURNS_EACH)) {
        await service.client.send(qhorusEvent(channelOf(agent, turn % USUAL.channels)));
        await takeTurn(service, agent);
      }
    };
    const spent = await cpuMsDuring([service.child.pid, ...others], () => Promise.all(AGENTS.map(converse)));
    return spent / (AGENTS.length * TURNS_EACH);
  });
  printTable(
    "A post, a turn by words over 300 to 400 messages, and its confirmation",
    ["Store", "CPU, ms", "× a data folder"],
    names.map((name) => [name, spread(costs[name], decimal), ratio(costs[name], costs["A data folder"])]),
  );
}
