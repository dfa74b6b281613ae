import { cpus } from "node:os";
import { LIMITS } from "../../src/protocol/limits.ts";
import { printTable, whole } from "../table.ts";
import { agentCase, SITUATIONS } from "./agent-traffic.ts";
import { conversationCases } from "./conversation.ts";
import { Random } from "./random.ts";
import { briefingText, newestFirstText, type RecallCase, recallOf } from "./recall.ts";
import { loads, medianMs } from "./timing.ts";

const MESSAGES = 300;
const BUDGETS = [2000, LIMITS.briefingChars.default];
/** A first turn, a usual one, and one after more has arrived than fits. */
const UNREAD = [MESSAGES, 5, 100];
const random = new Random(1);

function recallRow(name: string, cases: RecallCase[]): (string | number)[] {
  const cell = (textOf: (each: RecallCase, maxChars: number) => string) =>
    BUDGETS.map((maxChars) => recallOf(cases, (each) => textOf(each, maxChars)).toFixed(2)).join(" / ");
  const ours = UNREAD.map((unread) => cell((each, maxChars) => briefingText(each, maxChars, unread)));
  return [name, cases.length, ...ours, cell(newestFirstText)];
}

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
const recallRows = Object.entries(SITUATIONS).map(([name, situation]) => {
  const cases = Array.from({ length: 100 }, () => agentCase(random, situation, MESSAGES));
  return recallRow(name, cases);
});
const conversations = Array.from({ length: 10 }, () => conversationCases(random, MESSAGES)).flat();
printTable(
  `Recall in ${MESSAGES} generated messages, at ${BUDGETS.map(whole).join(" / ")} characters`,
  ["Needed", "Cases", ...UNREAD.map((unread) => `${unread === MESSAGES ? "All" : unread} new`), "Newest-first"],
  [...recallRows, recallRow("A fact in a long conversation", conversations)],
);

let first: number | undefined;
const timeRows = loads(random).map((load) => {
  const ms = medianMs(load);
  first ??= ms;
  return [load.name, ms.toFixed(2), (ms / first).toFixed(1)];
});
printTable(
  "The time of one briefing, of messages that an earlier one has analysed",
  ["Load", "Median ms", "Times the first"],
  timeRows,
);
