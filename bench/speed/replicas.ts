import { printTable } from "../table.ts";
import { alternate, decimal, ratio, spread } from "./compare.ts";
import { startOurs, startValkey } from "./machine.ts";
import { postRates } from "./traffic.ts";

export async function replicas(): Promise<void> {
  const [alone, shared] = [await startValkey(), await startValkey()];
  const sides = { one: [await startOurs(alone.env)], two: [await startOurs(shared.env), await startOurs(shared.env)] };
  const slowerShares: number[] = [];
  const rates = await alternate(["one", "two"], async (side) => {
    const each = await postRates(sides[side]);
    const total = each.reduce((sum, rate) => sum + rate);
    if (side === "two") slowerShares.push(Math.min(...each) / total);
    return total;
  });
  printTable(
    "Single posts of one tenant on Valkey",
    ["Replicas", "Posts a second", "× one replica", "The slower replica's share"],
    [
      ["One", spread(rates.one), "", ""],
      ["Two", spread(rates.two), ratio(rates.two, rates.one), spread(slowerShares, decimal)],
    ],
  );
}
