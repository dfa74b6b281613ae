/** What is left of a loan after each step. */
const SHARE = 0.7;

/** For each value in a row, the most that a neighbour lends it. */
export function lentByNeighbours(values: readonly number[]): number[] {
  const fromAfter = lentForward(values.toReversed()).reverse();
  return lentForward(values).map((fromBefore, place) => Math.max(fromBefore, fromAfter[place] ?? 0));
}

function lentForward(values: readonly number[]): number[] {
  let carried = 0;
  return values.map((value) => {
    const received = carried;
    carried = Math.max(carried, value) * SHARE;
    return received;
  });
}
