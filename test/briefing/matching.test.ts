import { expect, test } from "vitest";
import { namedSenders } from "../../src/briefing/matching/senders.ts";
import { wordsOf } from "../../src/briefing/matching/terms.ts";
import { briefOf, chatter } from "./view.ts";

const shownFor = (prompt, messages) => briefOf([...messages, ...chatter(200)], { prompt, maxChars: 1000 }).shown;

test.each([
  ["a file in a path", "Look at taxRules.ts", "A bug hides in src/billing/taxRules.ts."],
  ["a part of an identifier", "Is the invoice right?", "sendInvoiceEmail throws."],
  ["an identifier in another style", "Check HTTPServer", "http_server is down."],
  ["an identifier in lower case", "what about github", "GitHub is down."],
  ["a word form", "Which hobbies?", "Chess is my hobby."],
  ["an irregular form", "What did she buy?", "I bought a canoe."],
  ["a word without its accents", "the cafe", "Le café est fermé."],
  ["ss for ß", "Strasse", "Die Straße ist gesperrt."],
  ["plain letters for Polish ones", "Lodz", "Magazyn Łódź stoi."],
  ["full-width kana for half-width", "カメラ", "ｶﾒﾗが壊れた"],
  ["Arabic without its vowels", "كتاب", "وصل كِتَاب جديد"],
  ["a German singular", "Rechnung", "Die Rechnungen sind offen."],
  ["a German plural", "Rechnungen", "Die Rechnung ist offen."],
  ["a word with a hyphen", "sign-off", "No signoff yet."],
  ["a word without its hyphen", "signoff", "No sign-off yet."],
  ["a short commit hash", "9f3c1a7", "Reverted 9f3c1a7e5b2d4c60aa17be02c4d1f09e8b7a6c55."],
  ["a full commit hash", "9f3c1a7e5b2d4c60aa17be02c4d1f09e8b7a6c55", "Reverted 9f3c1a7."],
  ["a word in colour", "checkout", "\x1b[31mcheckout\x1b[0m fails."],
  ["a word with a soft hyphen", "invoice", "The in\u00advoice is late."],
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
  ["What did finance say?", ["finance-agent"]],
  ["Ask travel-agent", ["travel-agent"]],
  ["Tell Will about it", ["will"]],
  ["You are an agent who will review things", []],
])("finds the senders that %j names", (prompt, named) => {
  const senders = ["finance-agent", "travel-agent", "reviewer", "will"];
  expect([...namedSenders(wordsOf(prompt), new Set(senders))]).toEqual(named);
});

test("prefers what a named sender wrote", () => {
  const messages = [...chatter(20, { senderId: "finance-agent" }), ...chatter(20, {}, 20)];
  const fromFinance = (prompt) => briefOf(messages, { prompt, maxChars: 1500 }).shown.filter((seq) => seq <= 20).length;
  expect(fromFinance("What did finance say?")).toBeGreaterThan(fromFinance("What is up?") + 3);
});

test("is not moved by stop words", () => {
  expect(shownFor("What is it that you do?", ["That is what it is, and you do it.".padEnd(90, ".")])).not.toContain(1);
});
