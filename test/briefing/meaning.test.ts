import { describe, expect, test } from "vitest";
import { search } from "../../src/briefing/search.ts";
import { wakeText } from "../../src/requests/waking.ts";
import { embedded, meaningOf } from "./toy-model.ts";
import { briefOf, chatter, NOW, padded, report, smallTalk, viewOf } from "./view.ts";

const warning = padded("The grocery account is overdrawn.");
const allClear = { senderId: "bank", content: padded("Your household is solvent again.") };
const stock = Array.from({ length: 40 }, (_, i) => padded(`Pantry shelf ${i} was dusted, says helper ${i * 7}.`));

const ask = (view, prompt, turn = {}) =>
  briefOf(view, { prompt, meaning: meaningOf(prompt), since: view.messages.length, maxChars: 1500, ...turn });
const find = (view, query) => search(view, { agentId: "me", now: NOW, query, meaning: meaningOf(query) });

describe("a prompt", () => {
  const view = embedded(["We adopted a greyhound.".padEnd(100, "."), ...smallTalk(200)]);

  test("recalls a message with which it shares no word, and says why", () => {
    expect(ask(view, "Find a pet sitter").reasons).toMatchObject({ 1: "meaning" });
    expect(ask(view, "Find a pet sitter", { meaning: undefined }).shown).not.toContain(1);
  });

  test.each([0, 60, 241])("gets what lasts before routine reports on its subject, with %i messages new", (unseen) => {
    const week = embedded([warning, ...stock, ...chatter(200)]);
    expect(ask(week, "Buy milk", { since: 241 - unseen }).reasons).toMatchObject({ 1: "lasts" });
  });

  test("gets what lasts beside a new message that would fill the room", () => {
    const week = embedded([warning, ...chatter(50), report("May", 1200)]);
    expect(ask(week, "Buy milk", { since: 51 }).shown).toEqual(expect.arrayContaining([1, 52]));
  });

  test.each([0, 101])("finds a passage inside a long message, and the excerpt keeps it, with %i seen", (since) => {
    const long = `${report("a", 1000)} The board vetoed all alcohol on the premises. ${report("b", 1000)}`;
    const { text, shortened } = ask(embedded([long, ...chatter(100)]), "Order wine", { since });
    expect(text).toContain("vetoed all alcohol");
    expect(shortened).toEqual([1]);
  });

  test("brings a warning's end, from another sender and in other words", () => {
    const week = embedded([warning, ...stock, allClear, ...chatter(200)]);
    expect(ask(week, "Buy milk").reasons).toMatchObject({ 1: "lasts", 42: "follows" });
  });

  test("brings the very passage of a long message that ends a warning", () => {
    const long = {
      ...allClear,
      content: `${report("a", 1000)} Your grocery fund is solvent once more. ${report("b", 1000)}`,
    };
    expect(ask(embedded([warning, long, ...smallTalk(200)]), "Buy milk").text).toContain("is solvent");
  });

  test("finds by its words a message that the model has not read, or has refused", () => {
    const week = embedded([padded("Invoice 4711 is wrong."), ...stock, ...chatter(200)], (number) => number > 1);
    const refused = { ...week, vectors: new Map([...week.vectors, [1, new Int8Array()]]) };
    for (const each of [week, refused])
      expect(ask(each, "Milk, and invoice 4711").reasons).toMatchObject({ 1: "words" });
  });

  test("prefers a message that names its file to those that are only near in meaning", () => {
    const week = embedded([padded("Found a leak in src/tally.ts."), ...stock, ...chatter(200)]);
    expect(ask(week, "Count milk in tally.ts").shown).toContain(1);
  });
});

describe("a request", () => {
  const request = {
    messageType: "COMMAND",
    target: "me",
    senderId: "ann",
    content: "Find a pet sitter.",
  };
  const week = embedded([padded("We adopted a greyhound"), ...smallTalk(200), request]);

  test("that has just come is the subject of a prompt that has none", () => {
    expect(ask(week, "Go ahead", { since: 201 }).shown).toContain(1);
    expect(ask(week, "Go ahead").shown).not.toContain(1);
  });

  test("that woke the agent recalls by its words, and is itself quoted", () => {
    const content = `Please see to the boiler. ${report("May", 200)}`;
    const view = viewOf(["The boiler leaks.", ...chatter(20), { ...request, content }]);
    const prompt = wakeText(view.messages[21]);
    const { text } = briefOf(view, { prompt, since: 21, recap: false, wasShown: () => false });
    expect(text).toContain("The boiler leaks.");
    expect(text).toContain(content);
  });
});

describe("without recap", () => {
  const week = embedded([warning, ...stock, allClear, ...chatter(100)]);
  const turn = { recap: false, wasShown: () => false, maxChars: 3000 };

  test("a prompt recalls strong matches under Earlier, in a fifth of the room", () => {
    const { text, shown } = ask(week, "Buy milk", turn);
    expect(shown).toEqual(expect.arrayContaining([1, 42]));
    expect(text.slice(text.indexOf("Earlier:")).length).toBeLessThan(3000 / 5);
  });

  test("a prompt on another subject recalls nothing, and nor does none", () => {
    expect(ask(week, "Name Peru's capital", turn).shown).toEqual([]);
    expect(ask(week, "", turn).shown).toEqual([]);
  });

  test("what the last prompt recalled and had no room for does not come with another subject", () => {
    const { recalled } = ask(week, "Buy milk", turn);
    expect(recalled).not.toEqual([]);
    expect(ask(week, "Name Peru's capital", { ...turn, recalled }).shown).toEqual([]);
  });

  test("what was shown does not come again, but its later word does", () => {
    const { shown } = ask(week, "Buy milk", { ...turn, wasShown: ({ windowSeq }) => windowSeq === 1 });
    expect([shown.includes(1), shown.includes(42)]).toEqual([false, true]);
  });

  test("the same prompt does not go on to ever weaker matches", () => {
    const seen = new Set();
    const wasShown = ({ windowSeq }) => seen.has(windowSeq);
    const next = () => ask(week, "Buy milk", { ...turn, wasShown }).shown;
    for (let round = 0; round < 12; round++) for (const number of next()) seen.add(number);
    expect(next()).toEqual([]);
    expect(seen.size).toBeLessThan(stock.length / 2);
  });
});

describe("a search", () => {
  test("finds by meaning, and only what is related", () => {
    const view = embedded(["We adopted a greyhound.", ...chatter(50)]);
    expect(find(view, "pet sitter").shown).toEqual([1]);
    expect(find(view, "Lima").text).toContain("[none]");
  });

  test("gives what lasts first, and then its later word", () => {
    expect(find(embedded([warning, ...stock, allClear, ...chatter(100)]), "milk").shown.slice(0, 2)).toEqual([1, 42]);
  });

  test("works in a window of one message", () => {
    expect(find(embedded(["We adopted a greyhound."]), "pet").shown).toEqual([1]);
  });
});

test("the vectors of messages outside the view change nothing", () => {
  const whole = embedded([warning, ...chatter(100), ...stock]);
  const messages = whole.messages.slice(0, 101);
  const alone = { ...embedded([warning, ...chatter(100)]), messages };
  expect(ask({ ...whole, messages }, "Buy milk")).toEqual(ask(alone, "Buy milk"));
  expect(find({ ...whole, messages }, "milk")).toEqual(find(alone, "milk"));
});
