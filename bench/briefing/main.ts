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
const random = new Random(1);

function recallRow(name: string, cases: RecallCase[]): (string | number)[] {
  const cells = BUDGETS.map((maxChars) => {
    const ours = recallOf(cases, (each) => briefingText(each, maxChars));
    const baseline = recallOf(cases, (each) => newestFirstText(each, maxChars));
    return `${ours.toFixed(2)} (${baseline.toFixed(2)})`;
  });
  return [name, cases.length, ...cells];
}

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
const recallRows = Object.entries(SITUATIONS).map(([name, situation]) => {
  const cases = Array.from({ length: 100 }, () => agentCase(random, situation, MESSAGES));
  return recallRow(name, cases);
});
const conversations = Array.from({ length: 10 }, () => conversationCases(random, MESSAGES)).flat();
printTable(
  `Recall in ${MESSAGES} generated messages, with newest-first in brackets`,
  ["Needed", "Cases", ...BUDGETS.map((chars) => `${whole(chars)} characters`)],
  [...recallRows, recallRow("A fact in a long conversation", conversations)],
);

let first: number | undefined;
const timeRows = loads(random).map((load) => {
  const ms = medianMs(load);
  first ??= ms;
  return [load.name, ms.toFixed(2), (ms / first).toFixed(1)];
});
printTable("The time of one briefing", ["Load", "Median ms", "Times the first"], timeRows);
