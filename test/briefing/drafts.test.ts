import { expect, test } from "vitest";
import { briefOf, report, smallTalk } from "./view.ts";

/** Each version changes a few more of the file's lines. */
function draft(version: number, lines = 80): string {
  const line = (i) =>
    `const tile${i} = board.place("${i < version * 5 ? `v${version}` : "first"}", ${i}, score + ${i});`;
  return Array.from({ length: lines }, (_, i) => line(i)).join("\n");
}

const quoted = (text) => text.replaceAll("\n", "\n> ");
const rounds = (lines?: number) =>
  [1, 2, 3, 4, 5].flatMap((version) => [
    { senderId: "programmer", content: draft(version, lines) },
    { senderId: "reviewer", content: report(`review ${version}`, 700) },
  ]);

test.each([
  ["to a newcomer", { since: 0 }],
  ["to a reader that has seen it", { since: 10 }],
  ["to its own author", { since: 9, agentId: "programmer" }],
  ["without recap", { since: 0, recap: false }],
])("the newest version comes whole, with the review after it, %s", (_, turn) => {
  const { text, shown } = briefOf(rounds(), { prompt: "Fix the score of the board", ...turn });
  expect(text).toContain(quoted(draft(5)));
  expect(shown).toContain(10);
});

test("no earlier version gets room while the newest is cut, and each is counted", () => {
  const { shown, omitted } = briefOf(rounds(200));
  expect(shown.filter((number) => number % 2 === 1)).toEqual([9]);
  expect(omitted).toEqual(expect.arrayContaining([1, 3, 5, 7]));
});

test("earlier versions come when there is room for them", () => {
  expect(briefOf(rounds(), { maxChars: 15_000 }).omitted).toEqual([]);
});

test("an old draft does not hold the room once the talk has moved on", () => {
  const { shortened, shown } = briefOf([...rounds(), ...smallTalk(100)], { since: 110 });
  expect(shown.filter((number) => number > 10).length).toBeGreaterThan(20);
  expect(shortened).toContain(9);
});

test("an earlier version that is pinned keeps its place", () => {
  const messages = rounds(200).with(0, { content: draft(1, 200), pinnedUntil: "2027-01-01T00:00:00.000Z" });
  expect(briefOf(messages).shown).toContain(1);
});

test("a warning is recalled from one of many reports in the same form", () => {
  const reports = [1, 2, 3, 4, 5].map((day) => `${report("the hall", 1500)} That is all for day ${day}.`);
  const messages = [`${report("the hall", 1500)} The lift is unsafe.`, ...reports, ...smallTalk(100)];
  expect(briefOf(messages, { prompt: "Take the lift", since: 46 }).text).toContain("The lift is unsafe.");
});
