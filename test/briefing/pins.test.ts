import { describe, expect, test } from "vitest";
import { briefOf, chatter, minutesAgo, padded, report, viewOf } from "./view.ts";

const pin = (content) => ({ content, senderId: "finance", pinnedUntil: minutesAgo(-600) });
const pins = (count) => chatter(count).map((_, i) => pin(padded(`Rule ${i}`)));

describe("pins", () => {
  test("come first, newest first, marked and numbered", () => {
    const { text } = briefOf([pin("No fish."), "Hello.", pin("No nuts."), "Bye."], { since: 2 });
    expect(text).toContain(`.
finance STATUS in work, just now, #3, new, pinned
> No nuts.
finance, #1, pinned
> No fish.
Earlier:
`);
  });

  test.each([0, 20])("take a third of the room in a flood, and the rest is told, with %i seen", (since) => {
    const { text, shown } = briefOf([...pins(20), ...chatter(100)], { since, maxChars: 3000 });
    expect(shown.filter((seq) => seq <= 20)).toEqual([14, 15, 16, 17, 18, 19, 20]);
    expect(text).toMatch(/^\[omitted\].*13 pins/m);
  });

  test("are all shown while there is room", () => {
    expect(briefOf(pins(20), { since: 20, maxChars: 3000 }).shown).toHaveLength(20);
  });

  test("that are unread get their turn before recap", () => {
    const turn = { since: 120, waiting: [1, 2], maxChars: 3000 };
    expect(briefOf([...pins(20), ...chatter(100)], turn).omitted).toEqual([]);
  });

  test("that are long are shortened, and leave room for older ones", () => {
    const result = briefOf([pin("No fish."), pin(report("May", 9000)), ...chatter(100)], { since: 2 });
    expect(result.shown.slice(0, 2)).toEqual([1, 2]);
    expect(result.shortened).toEqual([2]);
  });

  test("are given once without recap", () => {
    const { text, shown } = briefOf([pin("No fish."), pin("No nuts.")], { since: 1, recap: false });
    expect(shown).toEqual([2]);
    expect(text).toMatch(/unchanged.\nNew:\n.*pinned\n> No nuts/);
  });

  test("stay when their text is sent again", () => {
    const content = padded("No fish");
    expect(briefOf([pin(content), { content, senderId: "finance" }]).text).toContain("pinned");
  });
});

describe("a replaced message", () => {
  const chain = [
    "500 euros.",
    { content: "400 euros.", replaces: 1 },
    { content: padded("Three hundred"), replaces: 2 },
  ];

  test("leaves the text, and counts as shown with its last successor", () => {
    const result = briefOf(chain);
    expect(result).toMatchObject({ shown: [1, 2, 3], unquoted: [1, 2] });
    expect(result.text).toMatch(/New:\n.*replaces #2\n> Three hundred/);
  });

  test("is omitted while its successor is", () => {
    expect(briefOf([...chain, ...chatter(99)], { maxChars: 1000 }).omitted.slice(0, 3)).toEqual([1, 2, 3]);
  });

  test("is still shown to a reader that cannot see its successor", () => {
    const view = viewOf(chain);
    expect(briefOf({ ...view, messages: view.messages.slice(0, 2) }).text).toContain("400 euros");
  });

  test("lends its words to its successor", () => {
    expect(briefOf([...chain, ...chatter(99)], { maxChars: 1000, prompt: "How many euros?" }).text).toContain(
      "Three hundred",
    );
  });

  test("is no longer an open request", () => {
    const request = { messageType: "COMMAND", target: "me", correlationId: "k", content: "Pay." };
    expect(briefOf([request, { content: "Never mind.", replaces: 1 }]).text).not.toMatch(/Pay|open/);
  });
});
