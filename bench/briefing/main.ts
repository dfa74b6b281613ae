import { cpus } from "node:os";
import { LIMITS } from "../../src/protocol/limits.ts";
import { agentCase, SITUATIONS } from "./agent-traffic.ts";
import { conversationCases } from "./conversation.ts";
import { Random } from "./random.ts";
import { briefingText, newestFirstText, type RecallCase, recallOf } from "./recall.ts";
import { loads, medianMs } from "./timing.ts";

const MESSAGES = 300;
const BUDGETS = [2000, LIMITS.briefingChars.default];
const random = new Random(1);

function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function printHead(...titles: string[]): void {
  console.log();
  printRow(...titles);
  console.log(`${"|---".repeat(titles.length)}|`);
}

function printRecall(name: string, cases: RecallCase[]): void {
  const cells = BUDGETS.map((maxChars) => {
    const ours = recallOf(cases, (each) => briefingText(each, maxChars));
    const baseline = recallOf(cases, (each) => newestFirstText(each, maxChars));
    return `${ours.toFixed(2)} (${baseline.toFixed(2)})`;
  });
  printRow(name, cases.length, ...cells);
}

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
console.log(`Recall in ${MESSAGES} generated messages, with newest-first in brackets`);
printHead("Needed", "Cases", ...BUDGETS.map((chars) => `${chars.toLocaleString("en")} characters`));
for (const [name, situation] of Object.entries(SITUATIONS)) {
  const cases = Array.from({ length: 100 }, () => agentCase(random, situation, MESSAGES));
  printRecall(name, cases);
}
printRecall(
  "A fact in a long conversation",
  Array.from({ length: 10 }, () => conversationCases(random, MESSAGES)).flat(),
);

printHead("Load", "Median ms", "Times the first");
let first: number | undefined;
for (const load of loads(random)) {
  const ms = medianMs(load);
  first ??= ms;
  printRow(load.name, ms.toFixed(2), (ms / first).toFixed(1));
}
