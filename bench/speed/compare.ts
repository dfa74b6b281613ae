import { median, whole } from "../table.ts";

const ROUNDS = 5;

/** Each side's figure in each round. */
export type Rounds<Side extends string> = Record<Side, number[]>;

/** Warms each side up, and then alternates between them, because a machine's speed drifts from second to second. */
export async function alternate<Side extends string>(
  sides: Side[],
  measure: (side: Side) => Promise<number>,
): Promise<Rounds<Side>> {
  const rounds = Object.fromEntries(sides.map((side) => [side, [] as number[]])) as Rounds<Side>;
  for (const side of sides) await measure(side);
  for (let round = 0; round < ROUNDS; round++) {
    for (const side of round % 2 ? sides.toReversed() : sides) rounds[side].push(await measure(side));
  }
  return rounds;
}

/** The median, with the lowest and the highest. */
export function spread(values: number[], format: (value: number) => string = whole): string {
  return `${format(median(values))} (${format(Math.min(...values))}–${format(Math.max(...values))})`;
}

export const decimal = (value: number) => value.toFixed(value < 10 ? 2 : 1);

/** The ratios within each round, and nothing for the base itself. */
export function ratio(values: number[], base: number[]): string {
  const ratios = values.map((value, round) => value / (base[round] ?? Number.NaN));
  return values === base ? "" : spread(ratios, decimal);
}
