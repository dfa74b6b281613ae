import { expect, it } from "vitest";
import { News } from "../../../src/store/valkey/news.ts";
import { times } from "../handle.ts";

function listening() {
  const news = new News();
  news.compare({ epoch: "e", change: 1 });
  const kinds: string[] = [];
  news.watch((change) => kinds.push(change.kind));
  return {
    news,
    kinds,
    hear: (change: number, epoch = "e") => news.hear(JSON.stringify([epoch, change, "channels", ["c"]])),
  };
}

it("wakes everyone after a gap in the numbers or a new epoch, and otherwise only those concerned", () => {
  const { kinds, hear } = listening();
  for (const change of [2, 2, 4, 5]) hear(change);
  hear(6, "other");
  expect(kinds).toEqual(["channels", "unknown", "channels", "unknown"]);
});

it("gives news one poll's time to arrive before it counts as lost", () => {
  const { news, kinds } = listening();
  expect(times(3, () => news.compare({ epoch: "e", change: 2 }))).toEqual([false, true, false]);
  expect(kinds).toEqual(["unknown"]);
});

it("ignores what others publish on its channel", () => {
  const { news, kinds } = listening();
  for (const payload of ["hello", "{}", "[1,2]", '["e",2,"channels",7]']) news.hear(payload);
  expect(kinds).toEqual([]);
});
