import { median, whole } from "../table.ts";
import type { Load } from "./load.ts";

export const ROUNDS = 6;

/** Each side's figure in each round. */
export type Rounds<Side extends string> = Record<Side, number[]>;

/** Alternates between the sides, because a machine's speed drifts from second to second. */
export async function alternate<Side extends string>(
  sides: Side[],
  measure: (side: Side) => Promise<number>,
): Promise<Rounds<Side>> {
  const rounds = Object.fromEntries(sides.map((side) => [side, [] as number[]])) as Rounds<Side>;
  for (let round = 0; round < ROUNDS; round++) {
    for (const side of round % 2 ? sides.toReversed() : sides) rounds[side].push(await measure(side));
  }
  return rounds;
}

/** Requests or turns a second, after a warm-up. */
export async function compare<Side extends string>(loads: Record<Side, Load>, warmUpSeconds = 1) {
  const sides = Object.keys(loads) as Side[];
  for (const side of sides) await loads[side].run(warmUpSeconds);
  return alternate(sides, async (side) => (await loads[side].run()).rate);
}

/** The median, with the lowest and the highest. */
export function spread(values: number[], format: (value: number) => string = whole): string {
  return `${format(median(values))} (${format(Math.min(...values))}–${format(Math.max(...values))})`;
}

/** The ratios within each round. If the rounds disagree on which side is ahead, their median is noise. */
export function ratio(values: number[], base: number[]): string {
  const ratios = values.map((value, round) => value / (base[round] ?? Number.NaN));
  const [lowest, highest] = [Math.min(...ratios), Math.max(...ratios)];
  const format = (value: number) => value.toFixed(value < 0.1 ? 3 : 2);
  if (lowest > 1 || highest < 1) return spread(ratios, format);
  return `no measurable difference (${format(lowest)}–${format(highest)})`;
}
