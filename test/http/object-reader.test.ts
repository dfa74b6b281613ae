import fc from "fast-check";
import { expect, it } from "vitest";
import { ObjectReader } from "../../src/http/body/object-reader.ts";
import { Refusal } from "../../src/protocol/problem.ts";
import { mutated } from "../support/fuzz.ts";

function readInParts(text: string, partLength: number) {
  const reader = new ObjectReader();
  const objects = [];
  for (let at = 0; at < text.length; at += partLength)
    reader.push(text.slice(at, at + partLength), (object) => objects.push(object));
  reader.end();
  return objects;
}

it("finds the same objects on the same lines wherever the text is split", () => {
  const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(
      objects,
      fc.boolean(),
      fc.constantFrom(0, 2),
      fc.constantFrom("\n", "\r\n", "\r"),
      fc.integer({ min: 1, max: 40 }),
      (values, isArray, indent, eol, partLength) => {
        const texts = values.map((value) => JSON.stringify(value, null, indent));
        const text = (isArray ? `[${texts.join(",\n")}]` : texts.join("\n")).replaceAll("\n", eol);
        const lineOf = (index: number) =>
          1 + texts.slice(0, index).reduce((lines, before) => lines + before.split("\n").length, 0);
        expect(readInParts(text, partLength).map(({ value, index, line }) => ({ value, index, line }))).toEqual(
          texts.map((source, index) => ({ value: JSON.parse(source), index, line: lineOf(index) })),
        );
      },
    ),
    { seed: 11, numRuns: 500 },
  );
});

it("reads a damaged array exactly where JSON.parse does, and as it does", () => {
  const outcomes = { read: 0, refused: 0 };
  const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  fc.assert(
    fc.property(mutated('[{"a":"x\\\\","b":[1,{"c":null}]},{"d":"}\\""}]').map(String), (text) => {
      // Several values in a row, and a byte-order mark between them, are more than JSON.parse reads.
      fc.pre(!/^\s*(\{|\[\s*\])|\]\s*[[{]|[^\S \t\r\n]/.test(text));
      let expected: unknown;
      try {
        expected = JSON.parse(text);
      } catch {}
      const isReadable = Array.isArray(expected) && expected.every(isObject);
      if (isReadable) expect(readInParts(text, 7).map(({ value }) => value)).toEqual(expected);
      else expect(() => readInParts(text, 7)).toThrow(Refusal);
      outcomes[isReadable ? "read" : "refused"]++;
    }),
    { seed: 12, numRuns: 2000 },
  );
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(200);
});

it("keeps U+FEFF inside a string, and skips it between objects", () => {
  expect(readInParts('{"a":"\uFEFFx"}\uFEFF{"a":"\\ufeff"}', 99).map(({ value }) => value.a)).toEqual([
    "\uFEFFx",
    "\uFEFF",
  ]);
});
