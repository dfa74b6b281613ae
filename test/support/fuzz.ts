import fc from "fast-check";

/** A valid sample with a few runs of bytes replaced, which reaches deeper than random bytes do. */
export function mutated(...samples: (string | Buffer)[]) {
  const fragments = [...'{}[]",:\\\r\n\0 .-/@%', "\\u", "\uFEFF", "1e999", "null", "__proto__", "🧾"].map((text) =>
    Buffer.from(text),
  );
  const insertion = fc.oneof(fc.constantFrom(...fragments), fc.uint8Array({ maxLength: 3 }));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), insertion), { maxLength: 3 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, changes]) =>
    changes.reduce((bytes, [place, length, inserted]) => {
      const at = place % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + length)]);
    }, Buffer.from(sample)),
  );
}

export const anyBytes = fc.uint8Array({ maxLength: 200 }).map((bytes) => Buffer.from(bytes));
