import fc from "fast-check";
import { expect, test } from "vitest";
import { Matches } from "../../src/briefing/matching/bm25.ts";
import { headerLength, headerLine } from "../../src/briefing/text/header.ts";
import { briefOf, chatter } from "./view.ts";

test("a header is as long as it was reckoned to be", () => {
  const text = fc.constantFrom("", "a", "bcd");
  const header = fc.record({ sender: text, act: text, place: text, age: text, marks: text, isPlain: fc.boolean() });
  fc.assert(
    fc.property(header, fc.option(header, { nil: undefined }), (own, above) => {
      expect(headerLength(own, above)).toBe(headerLine(own, above).length);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a term that only shares its last bits with a wanted one does not match", () => {
  const [wanted, alike] = [5, 5 + 2 ** 20];
  const matches = new Matches([wanted], [[alike], [wanted], [alike, alike]]);
  expect(matches.scored().map(({ index }) => index)).toEqual([1]);
});

test("the text that the wanted terms come from counts as it would if it were read", () => {
  const terms = fc.array(fc.constantFrom(-2, -1, 1001, 2003, 3007, 4013), { maxLength: 6 });
  fc.assert(
    fc.property(fc.array(terms, { minLength: 1 }), fc.nat(), (texts, pick) => {
      const source = pick % texts.length;
      const [skipped, read] = [new Matches(texts[source], texts), new Matches([...texts[source]], texts)];
      expect(skipped.scored(3)).toEqual(read.scored(3).filter(({ index }) => index !== source));
      expect(skipped.lastHolder).toBe(read.lastHolder);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([2, 256, 257, 258])("a message that was sent %i times among thousands is quoted once", (times) => {
  const warning = Array(times).fill("The budget for this month is spent, so order nothing more.");
  const { text, unquoted } = briefOf([...chatter(5000), ...warning], { since: 5000 });
  expect(text).toContain(`sent ${times} times`);
  expect(text.match(/sent \d+ times/g)).toHaveLength(1);
  expect(unquoted).toHaveLength(times - 1);
});
