import { describe, expect, test } from "vitest";
import { briefOf, chatter, minutesAgo, padded, report, smallTalk } from "./view.ts";

const TIGHT = { maxChars: 1200 };

describe("under a flood", () => {
  test.each([
    ["a warning on a quiet channel", { channelId: "observe" }],
    ["a quiet sender on the same channel", { senderId: "auditor" }],
    ["a failure", { messageType: "FAILURE" }],
    ["a refusal", { messageType: "DECLINE" }],
    ["a person", { actorType: "HUMAN" }],
    ["an answer to the reader", { messageType: "DONE", target: "me" }],
    ["a remark to the reader", { target: "me" }],
  ])("%s survives", (_, fields) => {
    expect(briefOf([{ content: padded("Mind the gap."), ...fields }, ...chatter(999)], TIGHT).shown).toContain(1);
  });

  test.each([
    ["failure", [{ messageType: "FAILURE", content: padded("The backup stopped") }]],
    ["word on a quiet channel", [{ channelId: "quiet", content: padded("The account is at its cap") }]],
    [
      "answer with its question",
      [
        { senderId: "me", messageType: "QUERY", correlationId: "q", content: padded("May the endpoint go?") },
        { senderId: "lead", messageType: "RESPONSE", correlationId: "q", content: padded("Not before March") },
      ],
    ],
  ])("an earlier %s is not crowded out by routine news", (_, earlier) => {
    const { shown } = briefOf([...earlier, ...chatter(150)], { since: 50, maxChars: 2000 });
    expect(shown).toEqual(expect.arrayContaining(earlier.map((_, place) => place + 1)));
  });

  test("long pins leave the news two thirds of the room", () => {
    const pins = ["May", "June"].map((name) => ({ content: report(name, 5000), pinnedUntil: "2027-01-01T00:00:00Z" }));
    const { text } = briefOf([...pins, ...chatter(100)], { since: 2 });
    expect(text.indexOf("New:")).toBeLessThan(2300);
  });

  test("a recap spends no room on lines that differ in a number while others wait", () => {
    expect(briefOf([padded("The ferry left at noon"), ...chatter(99)], { ...TIGHT, since: 100 }).shown).toContain(1);
  });

  test("a warning survives failures on another channel", () => {
    const failures = chatter(99, { messageType: "FAILURE" });
    expect(briefOf([{ channelId: "observe" }, ...failures], { maxChars: 1500 }).shown).toContain(1);
  });

  test("a warning survives chatter that matches the prompt", () => {
    const others = Array.from({ length: 200 }, (_, i) => ({ channelId: "ci", content: `Job ${i} passed.` }));
    const messages = [{ channelId: "observe" }, ...others, ...chatter(99)];
    expect(briefOf(messages, { ...TIGHT, prompt: "Is the archive converted?" }).shown).toContain(1);
  });

  test("busy channels get equal shares, of their newest messages", () => {
    const { shown } = briefOf([...chatter(50, { channelId: "a" }), ...chatter(50, { channelId: "b" })], TIGHT);
    const [a, b] = [shown.filter((seq) => seq <= 50), shown.filter((seq) => seq > 50)];
    expect(Math.abs(a.length - b.length)).toBeLessThanOrEqual(1);
    expect([a.at(-1), b.at(-1)]).toEqual([50, 100]);
  });

  test("new messages go before earlier ones from anywhere", () => {
    const earlier = chatter(20).map((message, i) => ({ ...message, channelId: `c${i}` }));
    expect(briefOf([...earlier, ...chatter(9)], { ...TIGHT, since: 20 }).omitted).toEqual([]);
  });

  test("a waiting message is shown when there is room, before recap and never at the cost of a new one", () => {
    const waiting = Array.from({ length: 30 }, (_, i) => i + 1);
    const messages = [...chatter(30, { messageType: "FAILURE" }), ...chatter(38, {}, 30)];
    const { shown } = briefOf(messages, { ...TIGHT, since: 60, waiting });
    expect(shown.filter((seq) => seq > 30)).toEqual([61, 62, 63, 64, 65, 66, 67, 68]);
    expect(shown.length).toBeGreaterThan(8);
  });

  test("the reader's own words count for less, yet its latest post is not owed for ever", () => {
    const messages = smallTalk(40).map((each, i) => ({ ...each, senderId: i < 20 ? "ann" : "me" }));
    expect(briefOf(messages, { ...TIGHT, since: 40 }).shown.filter((seq) => seq > 20).length).toBeLessThan(3);
    expect(briefOf(messages, { ...TIGHT, since: 39 }).omitted).toEqual([]);
  });

  test("an answer brings its question, however old", () => {
    const question = { senderId: "me", messageType: "QUERY", correlationId: "q", receivedAt: minutesAgo(600) };
    const messages = [question, ...chatter(50), { messageType: "RESPONSE", correlationId: "q" }, ...chatter(50)];
    expect(briefOf(messages, { ...TIGHT, since: 1 }).shown).toEqual(expect.arrayContaining([1, 52]));
  });
});

describe("repeats", () => {
  const repeats = (count) => Array(count).fill("The heartbeat is steady, and there is nothing else to report.");

  test("give way to older messages, and the latest stays", () => {
    const { shown } = briefOf(["One.", "Two.", "Three.", ...repeats(99)], { maxChars: 600 });
    expect(shown).toEqual(expect.arrayContaining([1, 2, 3, 102]));
  });

  test("do not push out the recap when they flood", () => {
    expect(briefOf(["The lift is out of order.", ...repeats(99)], { ...TIGHT, since: 1 }).shown).toContain(1);
  });

  test("are quoted once, with their count, and all count as shown", () => {
    const result = briefOf([...repeats(2), "Other.", ...repeats(1)]);
    expect(result).toMatchObject({ shown: [1, 2, 3, 4], unquoted: [1, 2], omitted: [] });
    expect(result.text).toContain("> Other.\nindexer, sent 3 times\n> The heartbeat");
  });

  test("are found among thousands of others", () => {
    const { text, unquoted } = briefOf([...chatter(3000), ...repeats(300)], { since: 3000 });
    expect(text.match(/sent \d+ times/g)).toEqual(["sent 300 times"]);
    expect(unquoted).toHaveLength(299);
  });

  test("are omitted together with the one that stands for them", () => {
    expect(briefOf([...repeats(2), ...chatter(50)], TIGHT).omitted.slice(0, 2)).toEqual([1, 2]);
  });

  test("do not include a short answer to another question, or another sender's agreement", () => {
    const ask = (content) => ({ senderId: "ann", content });
    expect(briefOf([ask("Tea?"), "Yes.", ask("Cake?"), "Yes.", ask("Yes.")]).unquoted).toEqual([]);
  });

  test("are not paid for twice when another sender or the prompt has the same text", () => {
    const text = report("May", 300);
    const twice = briefOf([
      { senderId: "ann", content: text },
      { senderId: "bob", content: text },
    ]).text;
    expect(twice).toContain(`#1\n> [… as in another message by bob]\nbob\n> ${text}\n`);
    expect(briefOf([text], { prompt: `Act on this: ${text}` }).text).toContain("> [… as in the prompt]\n");
  });

  test("leave room for what a message adds to the text that it quotes", () => {
    const quoted = report("May", 1500);
    const messages = ["ann", "bob", "eve"].map((senderId) => ({
      senderId,
      content: `${quoted}\nSigned by ${senderId}.`,
    }));
    const { text } = briefOf(messages, { maxChars: 2500 });
    expect(text.split(quoted)).toHaveLength(2);
    expect(text.match(/Signed by/g)).toHaveLength(3);
  });
});

describe("a long message", () => {
  const words = (count) => "filler words ".repeat(count);

  test("is whole when the text fits to the last character", () => {
    const messages = [words(200), "short"];
    const { text } = briefOf(messages);
    expect(briefOf(messages, { maxChars: text.length }).text).toBe(text);
  });

  test("is whole, with every other new message, when only the recap does not fit", () => {
    const fresh = [words(100), "a", "b", "c"];
    const maxChars = briefOf(fresh).text.length;
    expect(briefOf([...chatter(9), ...fresh], { since: 9, maxChars }).text).toBe(briefOf(fresh).text);
  });

  test("is shortened only as far as needed, with a mark", () => {
    const { text, ...rest } = briefOf(["small", report("May", 20_000)], { maxChars: 3000 });
    expect(text).toMatch(/^> small\n.*\n> .*\[…\]/m);
    expect(text).toMatch(/^indexer, #2$/m);
    expect(text.length).toBeGreaterThan(2800);
    expect(rest).toMatchObject({ omitted: [], shortened: [2] });
  });

  test("is not shortened for the sake of routine recap", () => {
    expect(briefOf([...chatter(90), words(300)], { since: 90 }).text).toContain(words(300).trim());
  });

  test.each([30, 0])("is whole if it is the newest, among paraphrases of the prompt, %i of them seen", (since) => {
    const asked = chatter(30).map((_, i) => ({
      senderId: "planner",
      content: `${"Which shops are open? ".repeat(30)}${i}`,
    }));
    const result = report("May", 3000);
    expect(briefOf([...asked, result], { since, prompt: "Which shops are open?" }).text).toContain(result);
  });

  test("keeps its names and numbers before its filler", () => {
    const content = `${report("a", 3000)} Call Maria Lopez about src/pay.ts on 55501. ${report("b", 3000)}`;
    expect(briefOf([content], { maxChars: 1000 }).text).toContain("Call Maria Lopez");
  });

  test("keeps the one line that is unlike the others", () => {
    const nits = chatter(99).map(
      (_, i) => `- src/part${i}/index.ts:${100 + i}: nit, give this variable a clearer name.`,
    );
    const content = nits.toSpliced(60, 0, "- Anyone can log in without a password. Do not merge.").join("\n");
    expect(briefOf([content], { maxChars: 2000 }).text).toContain("Do not merge");
  });

  test("is not shortened for the sake of the reader's own words", () => {
    const plan = { senderId: "me", content: `Find the cheapest ferry. ${report("plan", 6000)}` };
    const result = report("May", 5400);
    expect(briefOf([plan, result], { since: 1, prompt: "Find the cheapest ferry" }).text).toContain(result);
  });

  test("is begun even at the least budget, under the longest names", () => {
    const name = "n".repeat(99);
    const result = briefOf([{ content: words(500), senderId: name, channelName: name }, words(400)], { maxChars: 500 });
    expect(result.text).toContain("> filler words filler");
  });

  test("cannot starve a short one, even among many", () => {
    const huge = Array.from({ length: 40 }, (_, i) => ({ senderId: `s${i}`, content: words(3000) }));
    expect(briefOf(["small", ...huge]).shown).toContain(1);
  });

  test.each([1, 127])("keeps the part that matched, as one of %i more", (others) => {
    const report = `Review: ${words(3000)} the key in vault.yaml has leaked ${words(1500)}`;
    const rest = Array.from({ length: others }, (_, i) => `${i} ${words(4500)}`);
    const { text } = briefOf([report, ...rest], { prompt: "Review vault.yaml" });
    expect(text).toMatch(/^> .*\[….*the key in vault\.yaml has leaked.* \[…/m);
  });

  test("shows a mark where ingest cut it", () => {
    expect(briefOf([{ content: "The beginning", truncated: true }]).text).toContain("> The beginning […]\n");
  });

  test("stays well formed with an emoji at each place where it is cut", () => {
    const emoji = "😀".repeat(900);
    for (let maxChars = 700; maxChars < 712; maxChars++) {
      const { text } = briefOf([{ content: `${emoji} needle ${emoji}`, senderId: emoji }], {
        maxChars,
        prompt: "needle",
      });
      expect(text).toMatch(/\[…\] 😀+ needle.*\[…\]/u);
      expect(text.isWellFormed()).toBe(true);
      expect(text).not.toContain("\ufffd");
    }
  });
});
