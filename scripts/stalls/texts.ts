import { createHash } from "node:crypto";

/** Gives a text of about that many bytes of UTF-8. */
export type MakeText = (bytes: number) => string;

/** The words around a run make a pattern fail after it, which is when it backtracks. */
const repeated =
  (unit: string): MakeText =>
  (bytes) =>
    `Note${unit.repeat(bytes / Buffer.byteLength(unit))}x end`;

const noise = (bytes: number) => createHash("shake256", { outputLength: Math.floor(bytes) }).digest();

const PUNCTUATION = Array.from({ length: 95 }, (_, n) => String.fromCharCode(32 + n)).filter((char) => /\W/.test(char));
const CHARACTERS = [..."aA0_\t\n\r\0\u001b\u00a0éß中あ한กش。…’🧾\u0301\u200b\u200d\u202e\u2028\ufe0f\ufeff\ud83e"];
const SEQUENCES = [
  ...["\r\n", " \n", ". ", ":\n", "a ", "aA", "a.", "a/", "a-", "a'", "1,", "1.", "1 ", "#1", "@a", "> ", "- ", "**\n"],
  ...["```\n", "<a", "<a>", "</", "<|", "[a", "[a](", "{{", "\u001b[", "&amp;", "%20", "http://a", "👩\u200d", "🇩"],
  // Marks of two classes must be sorted when a text is normalised.
  ...["\u0301\u0316", "e\u0301"],
];

export const PROSE = repeated(" The budget for groceries is spent until January.");

export const ODD_TEXTS = new Map<string, MakeText>([
  ...[...PUNCTUATION, ...CHARACTERS, ...SEQUENCES].map((unit) => [nameOf(unit), repeated(unit)] as const),
  ["base64", (bytes) => noise(bytes * 0.75).toString("base64")],
  ["hexadecimal", (bytes) => noise(bytes / 2).toString("hex")],
  ["minified JSON", (bytes) => JSON.stringify([...noise(bytes / 22)].map((id) => ({ id, ok: [true] })))],
  [
    "all different words",
    (bytes) =>
      noise(bytes / 2.4)
        .toString("hex")
        .replace(/.{5}/g, "$& "),
  ],
]);

function nameOf(unit: string): string {
  return JSON.stringify(unit).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
