import { expect, test } from "vitest";
import { briefOf, chatter, minutesAgo } from "./window.ts";

const shownFor = (prompt, messages) => briefOf([...messages, ...chatter(200)], { prompt, maxChars: 1000 }).shown;

test.each([
  ["a file in a path", "Look at taxRules.ts", "A bug hides in src/billing/taxRules.ts."],
  ["a part of an identifier", "Is the invoice right?", "sendInvoiceEmail throws."],
  ["an identifier in another style", "Check HTTPServer", "http_server is down."],
  ["an identifier in lower case", "what about github", "GitHub is down."],
  ["a word form", "Which hobbies?", "Chess is my hobby."],
  ["an irregular form", "What did she buy?", "I bought a canoe."],
  ["a word without its accents", "the cafe", "Le café est fermé."],
  ["a Russian word form", "Что с бюджетом?", "Бюджет исчерпан."],
  ["Chinese", "这个月的预算还有吗", "食品预算已经用完了"],
  ["Japanese", "サーバーの状態は", "昨夜サーバーが落ちました"],
  ["Korean", "예산은 얼마나 남았나요", "예산이 소진되었습니다"],
  ["Thai", "งบประมาณเหลือเท่าไร", "งบประมาณหมดแล้ว"],
  ["the end of a huge prompt", `${"lorem ipsum ".repeat(90_000)} And the boiler?`, "The boiler leaks."],
])("finds an old message by %s", (_, prompt, content) => {
  // As long as the chatter, so that it cannot slip into a gap.
  const messages = [content.padEnd(90, ".")];
  expect(shownFor(prompt, messages)).toContain(1);
  expect(shownFor("Something else", messages)).not.toContain(1);
});

test("prefers the very path to paths with the same parts", () => {
  const others = Array.from(
    { length: 40 },
    (_, i) => `Scanned search/v${i}/lib/tools/index and then the billing folder.`,
  );
  expect(
    shownFor("Fix billing/index", [
      "Scanned billing/index, among many other folders that nobody has touched for years.",
      ...others,
    ]),
  ).toContain(1);
});

test("brings the reply that follows a match, though it shares no word with the prompt", () => {
  const talk = ["What is your dog called?", { channelId: "other", content: "Hm." }, "Biscuit".padEnd(90, "!")];
  expect(shownFor("The name of the dog", talk)).toContain(3);
});

test.each([
  ["What did finance say?", [1]],
  ["Ask travel-agent", [2]],
  ["Tell Will about it", [4]],
  ["You are an agent who will review things", []],
])("recaps the senders that %j names", (prompt, shown) => {
  const senders = ["finance-agent", "travel-agent", "reviewer", "will"];
  const messages = senders.map((senderId) => ({ senderId, content: "Noted.", receivedAt: minutesAgo(90) }));
  expect(briefOf(messages, { since: 4, prompt }).shown).toEqual(shown);
});

test("is not moved by stop words", () => {
  expect(shownFor("What is it that you do?", ["That is what it is, and you do it.".padEnd(90, ".")])).not.toContain(1);
});
