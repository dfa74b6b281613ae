import { createHmac } from "node:crypto";
import fc from "fast-check";
import { expect, it } from "vitest";
import { checkSignature } from "../../src/http/access/signature.ts";
import { readBatch } from "../../src/http/body/events.ts";
import { event } from "../support/service.ts";

const CONTENTS = ["Café 🧾🧾", "\ufeff予算", 'a "}" \\'];
const LINES = CONTENTS.map((content) => JSON.stringify(event("c", content))).join("\r\n");
const utf16 = (text: string) => Buffer.from(text, "utf16le");

/** Tries the ways in which a network may cut these bytes, down to one at a time. */
function inAnyChunks(bytes: Buffer, check: (chunks: Buffer[]) => void): void {
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 200 })), { minLength: 1 });
  const property = fc.property(sizes, (sizes) => {
    const chunks: Buffer[] = [];
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end += sizes[chunks.length % sizes.length];
      chunks.push(bytes.subarray(start, end));
    }
    check(chunks);
  });
  fc.assert(property, { seed: 1, numRuns: 200, examples: [[[1]]] });
}

it.each([
  ["UTF-8", Buffer.from(LINES), undefined],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${LINES}`), undefined],
  ["UTF-8 that is labelled Latin-1", Buffer.from(LINES), "text/plain; charset=ISO-8859-1"],
  ["UTF-16 with a mark", utf16(`\ufeff${LINES}`), undefined],
  ["Java's UTF-16", utf16(LINES).swap16(), "application/json; charset=UTF-16"],
])("reads %s the same in any chunks", (_, bytes, type) => {
  inAnyChunks(bytes, (chunks) => {
    expect(readBatch(chunks, type).messages.map(({ content }) => content)).toEqual(CONTENTS);
  });
});

it.each([
  ["a bad event", Buffer.from(`${LINES}\r\n\r\n{}`), "index 3, line 5"],
  ["a character that is cut off", Buffer.from(`${LINES}é`).subarray(0, -1), "not valid UTF-8"],
])("names %s in any chunks", (_, bytes, fault) => {
  inAnyChunks(bytes, (chunks) => expect(() => readBatch(chunks)).toThrow(fault));
});

it("checks a signature over all chunks", () => {
  const signature = createHmac("sha256", "secret").update(LINES).digest("hex");
  inAnyChunks(Buffer.from(LINES), (chunks) => {
    expect(() => checkSignature("secret", chunks, signature)).not.toThrow();
    expect(() => checkSignature("secret", chunks.slice(0, -1), signature)).toThrow("HMAC");
  });
});
