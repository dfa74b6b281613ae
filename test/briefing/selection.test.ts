import { describe, expect, test } from "vitest";
import { briefOf, chatter, minutesAgo } from "./window.ts";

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
    expect(briefOf([{ content: "Mind the gap.", ...fields }, ...chatter(999)], TIGHT).shown).toContain(1);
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
    expect(briefOf([...earlier, ...chatter(9)], { ...TIGHT, since: 20 }).omitted).toBe(0);
  });

  test("an answer brings its question, however old", () => {
    const question = { senderId: "me", messageType: "QUERY", correlationId: "q", receivedAt: minutesAgo(600) };
    const messages = [question, ...chatter(50), { messageType: "RESPONSE", correlationId: "q" }, ...chatter(50)];
    expect(briefOf(messages, { ...TIGHT, since: 1 }).shown).toEqual(expect.arrayContaining([1, 52]));
  });
});

describe("repeats and superseded reports", () => {
  const repeats = (count) => Array(count).fill("The heartbeat is steady, and there is nothing else to report.");

  test("give way to older messages, and the latest stays", () => {
    for (const flood of [repeats(99), chatter(99, { correlationId: "job" })]) {
      const { shown } = briefOf(["One.", "Two.", "Three.", ...flood], { maxChars: 600 });
      expect(shown).toEqual(expect.arrayContaining([1, 2, 3, 102]));
    }
  });

  test("go by the time of sending, where reports overtook each other", () => {
    const reports = chatter(40, { correlationId: "job" }).map((each, i) => ({ ...each, occurredAt: minutesAgo(i) }));
    expect(briefOf(reports, { maxChars: 500 }).shown).toContain(1);
  });

  test("do not push out the recap when they flood", () => {
    expect(briefOf(["The lift is out of order.", ...repeats(99)], { ...TIGHT, since: 1 }).shown).toContain(1);
  });

  test("are all shown when they fit", () => {
    expect(briefOf([...repeats(3), ...chatter(3, { correlationId: "job" })]).shown).toHaveLength(6);
    expect(briefOf([...chatter(50), ...repeats(4)], { ...TIGHT, since: 50 }).omitted).toBe(0);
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
    const { text, omitted } = briefOf(["small", words(2000)], { maxChars: 3000 });
    expect(text).toMatch(/^> small\n.*\n> filler.* \[…\]$/m);
    expect(text.length).toBeGreaterThan(2980);
    expect(omitted).toBe(0);
  });

  test("is not shortened for the sake of routine recap", () => {
    expect(briefOf([...chatter(90), words(300)], { since: 90 }).text).toContain(words(300).trim());
  });

  test("cannot starve a short one, even among many", () => {
    const huge = Array.from({ length: 40 }, (_, i) => ({ senderId: `s${i}`, content: words(3000) }));
    expect(briefOf(["small", ...huge]).shown).toContain(1);
  });

  test.each([1, 127])("keeps the part that matched, as one of %i more", (others) => {
    const report = `Review: ${words(3000)} the key in vault.yaml has leaked ${words(1500)}`;
    const rest = Array.from({ length: others }, (_, i) => `${i} ${words(4500)}`);
    const { text } = briefOf([report, ...rest], { prompt: "Review vault.yaml" });
    expect(text).toMatch(/^> \[…\] .*the key in vault\.yaml has leaked.* \[…\]$/m);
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
      expect(text).toMatch(/\[…\] 😀+ needle 😀+ \[…\]/u);
      expect(text.isWellFormed()).toBe(true);
      expect(text).not.toContain("\ufffd");
    }
  });
});
