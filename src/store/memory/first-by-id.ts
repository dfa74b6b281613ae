import { compareIds } from "../../protocol/ids.ts";
import type { ListQuery } from "../../window/store.ts";

/** The matching entries of one page and one more, in order, found in one pass without sorting the whole map. */
export function firstById<Value>(
  map: ReadonlyMap<string, Value>,
  { after = "", limit }: ListQuery,
  matches: (id: string, value: Value) => boolean,
): [string, Value][] {
  const wanted = limit + 1;
  const best = (entries: [string, Value][]) => entries.sort(([a], [b]) => compareIds(a, b)).slice(0, wanted);
  let found: [string, Value][] = [];
  let bound: string | undefined;
  map.forEach((value, id) => {
    if ((bound !== undefined && compareIds(id, bound) > 0) || compareIds(id, after) <= 0 || !matches(id, value)) return;
    if (found.push([id, value]) < 2 * wanted) return;
    found = best(found);
    bound = found.at(-1)?.[0];
  });
  return best(found);
}
