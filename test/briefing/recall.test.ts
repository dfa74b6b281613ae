import { describe, expect, test } from "vitest";
import { briefOf, chatter, padded, report, smallTalk } from "./view.ts";

const finance = (content, rest = {}) => ({ senderId: "finance", content: padded(content), ...rest });
const ledger = chatter(30).map((_, i) => finance(`Reconciled ledger page ${i}.`));
const approval = finance("The boiler repair is approved up to 400 euros.", { correlationId: "k" });
const BOOK = { prompt: "Book the boiler repair", maxChars: 1200 };

describe("a recalled statement", () => {
  test.each([
    ["an uncommon word", finance("Correction: approval withdrawn.")],
    ["its correlationId", finance("Forget it.", { correlationId: "k" })],
    ["a word on another channel", finance("Correction: approval withdrawn.", { channelId: "other" })],
  ])("brings its sender's later word that shares %s", (_, correction) => {
    const messages = [approval, ...chatter(20), correction, ...ledger, ...chatter(40, {}, 20)];
    for (const since of [0, 60, 92]) {
      expect(briefOf(messages, { ...BOOK, since }).shown).toEqual(expect.arrayContaining([1, 22]));
    }
  });

  test.each([
    [
      "the last of a series",
      chatter(8).map((_, i) => finance(`Boiler repair approved, take ${i}.`)),
      "Repair refused.",
    ],
    ["its very next message", [], "Scratch that."],
  ])("brings %s", (_, between, last) => {
    const messages = [approval, ...between, finance(last), ...ledger, ...chatter(90)];
    expect(briefOf(messages, { ...BOOK, maxChars: 6000, since: messages.length - 90 }).text).toContain(last);
  });

  test("brings the answer to it, also in a flood", () => {
    const refusal = { messageType: "DECLINE", correlationId: "k", content: padded("The landlord sends someone.") };
    const messages = [{ ...approval, messageType: "COMMAND" }, ...chatter(30), refusal, ...chatter(60, {}, 30)];
    expect(briefOf(messages, { ...BOOK, since: 32 }).text).toContain("landlord");
  });

  test("brings the very sentence of a long correction", () => {
    const correction = finance(`${report("a", 4000)} My approval is withdrawn. ${report("b", 4000)}`);
    const { text } = briefOf([approval, correction, ...ledger, ...chatter(40)], { ...BOOK, maxChars: 2000, since: 72 });
    expect(text).toMatch(/approved up to[\s\S]*approval is withdrawn/);
  });

  test("says that its sender has written more since, only if some of that is left out", () => {
    const textWith = (later) => briefOf([approval, ...later, ...chatter(40)], BOOK).text;
    expect(textWith(ledger)).toMatch(/^finance.*has written more since\n> The boiler/m);
    expect(textWith(ledger.slice(0, 1))).not.toContain("more since");
  });

  test("is found among the reader's own words too", () => {
    expect(briefOf([{ ...approval, senderId: "me" }, ...chatter(60)], { ...BOOK, since: 61 }).shown).toContain(1);
  });
});

test("a warning is recalled beside a report that has all of its words", () => {
  const messages = [padded("Do not deploy to production"), ...smallTalk(50), "Deployed to production."];
  expect(briefOf(messages, { prompt: "Deploy to production", since: 51, maxChars: 1200 }).shown).toContain(1);
});

test("by words alone, a rule on the prompt's subject comes before newer reports on it", () => {
  const reports = smallTalk(40).map(({ content }) => `Tyres ${content}`);
  const messages = [
    padded("Never fit used tyres to any of the vans, whatever they may cost"),
    ...reports,
    ...chatter(60),
  ];
  expect(briefOf(messages, { prompt: "Get tyres", since: 41, maxChars: 1200 }).reasons).toMatchObject({ 1: "words" });
});

test.each([
  ["a pin", { pinnedUntil: "2027-01-01T00:00:00.000Z" }],
  ["an open request", { messageType: "COMMAND", target: "me" }],
])("%s brings its sender's later word, whatever the prompt", (_, kind) => {
  const messages = [{ ...approval, ...kind }, finance("Stop: the approval is withdrawn."), ...ledger, ...chatter(90)];
  expect(briefOf(messages, { prompt: "Buy milk", since: 32 }).text).toMatch(/approved up to[\s\S]*is withdrawn/);
});

describe("what the last turn recalled", () => {
  const warning = "The olive oil supplier sent rancid tins.";
  const textAfter = (prompts, content = padded(warning)) => {
    const messages = [...chatter(10), content, ...smallTalk(80)];
    const first = briefOf(messages, { prompt: "Should we order olive oil?", maxChars: 1200 });
    const next = ({ recalled }, prompt) => briefOf(messages, { prompt, recalled, since: 91, maxChars: 1200 });
    return prompts.reduce(next, first).text;
  };

  test.each([
    ["yes, go ahead"],
    ["ja, mach das"],
    ["ok, batch 3"],
    [undefined],
    ["Sounds good, and tell me when batch 17 of the archive is converted"],
    ["Sounds good, thanks", "👍", "do it"],
  ])("stays after %j", (...prompts) => expect(textAfter(prompts)).toContain(warning));

  test("stays as the same passage of a long message", () => {
    expect(textAfter(["yes"], `${report("a", 4000)} ${warning} ${report("b", 4000)}`)).toContain(warning);
  });

  test("goes when a prompt has a subject of its own", () => {
    expect(textAfter(["Does the checksum of batch 17 agree with the manifest?", "yes"])).not.toContain(warning);
  });

  test("gives way to the message that has replaced it", () => {
    const { recalled } = briefOf([warning], { prompt: "olive oil" });
    const messages = [warning, { content: padded("All fine again."), replaces: 1 }, ...chatter(80)];
    const { text } = briefOf(messages, { prompt: "yes", recalled, since: 82, maxChars: 1200 });
    expect(text).toContain("All fine again.");
    expect(text).not.toContain(warning);
  });
});
