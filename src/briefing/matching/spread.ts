/** What each value in a row gets from its neighbours, which pass on a share of the best at each step. */
export function spread(values: ArrayLike<number>, { forward, back }: { forward: number; back: number }) {
  const fromBefore = new Float64Array(values.length);
  const fromAfter = new Float64Array(values.length);
  for (let to = 1; to < values.length; to++) {
    fromBefore[to] = Math.max(fromBefore[to - 1] as number, values[to - 1] as number) * forward;
  }
  for (let to = values.length - 2; to >= 0; to--) {
    fromAfter[to] = Math.max(fromAfter[to + 1] as number, values[to + 1] as number) * back;
  }
  return { fromBefore, fromAfter };
}
