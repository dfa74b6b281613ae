/** What each value in a row gets from its neighbours, which pass on a share of the best at each step. */
export function spread(values: readonly number[], shares: { forward: number; back: number }) {
  return { fromBefore: lent(values, shares.forward), fromAfter: lent(values.toReversed(), shares.back).reverse() };
}

function lent(values: readonly number[], share: number): number[] {
  let carried = 0;
  return Array.from(values, (value) => {
    const received = carried;
    carried = Math.max(carried, value) * share;
    return received;
  });
}
