import fc from "fast-check";
import { expect, test } from "vitest";
import { EMBEDDED, promptToEmbed, textsToEmbed } from "../../src/briefing/embedding.ts";
import { passagesOf } from "../../src/briefing/matching/passages.ts";
import { report } from "./view.ts";

const piece = fc.constantFrom("word ", "End. ", "\n", "**", ":\n", "1. ", "😀", "。", "\u0301", "QUJD", '{"a":1},');
const runs = fc.array(fc.tuple(piece, fc.integer({ min: 1, max: 400 })), { maxLength: 12 });
const anyText = runs.map((each) => each.map(([text, times]) => text.repeat(times)).join(""));

test("passages add up to their text", () => {
  fc.assert(
    fc.property(anyText, (text) => passagesOf(text).join("") === text),
    { seed: 1 },
  );
});

test("a heading and a list's number stay with what follows them", () => {
  const item = "The hall is booked for the whole of the afternoon.\n";
  const heading = "**What we agreed at the meeting on Monday:**\n";
  expect(passagesOf(`${heading}1. ${item}2. ${item}${report("a", 200)}`).slice(0, 2)).toEqual([
    `${heading}1. ${item}`,
    `2. ${item}`,
  ]);
});

test("any content gives the model a bounded list of well-formed texts", () => {
  fc.assert(
    fc.property(anyText, (content) => {
      const texts = textsToEmbed(content);
      expect(texts.length).toBeGreaterThan(0);
      expect(texts.length).toBeLessThanOrEqual(EMBEDDED.texts);
      expect(texts.filter((text) => text.length > EMBEDDED.chars || !text.isWellFormed())).toEqual([]);
    }),
    { seed: 1 },
  );
});

test("a sentence inside a report is embedded by itself", () => {
  const warning = "The lift must not be used this week.";
  expect(textsToEmbed(`${report("a", 900)}\n\n${warning}\n\n${report("b", 900)}`)).toContain(warning);
});

test("both ends of a long prompt are embedded", () => {
  expect(promptToEmbed(`Read this. ${report("a", 9000)} Is it safe?`)).toMatch(/^Read this\..{300,400}Is it safe\?$/s);
});
