// Everything that others wrote passes through here on its way into the prompt.

/** Every character at which some reader starts a new line. */
export const LINE_BREAKS = "\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029";
export const QUOTE = "> ";

const LINE_BREAK = new RegExp(`\r\n|[${LINE_BREAKS}]`, "g");
const HARMLESS = /^[ -;=-~]*$/;

const UNSEEN = String.raw`[\p{Cc}\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]`;
const SHAPED = String.raw`(?![\0-\x7f]|${UNSEEN})[\p{L}\p{M}\p{Extended_Pictographic}\p{Emoji_Modifier}]`;
const tagged = (code: string) => String.fromCodePoint(...[...code].map((letter) => 0xe0000 + letter.charCodeAt(0)));
/** The unseen characters that writing needs. None can stand in a run or inside an ASCII word, so none hides text. */
const NEEDED = [
  String.raw`[\t\n]`,
  String.raw`[\u200c\u200d](?:(?<=${SHAPED}\ufe0f?.)|(?=${SHAPED}))`,
  String.raw`[\p{Variation_Selector}\u180e](?<=${SHAPED}.)`,
  String.raw`\ufe0f(?=\u20e3)`,
  `\u{1f3f4}(?:${["gbeng", "gbsct", "gbwls"].map(tagged).join("|")})\u{e007f}`,
];
const UNSEEN_UNLESS_NEEDED = new RegExp(`(${NEEDED.join("|")})|${UNSEEN}`, "gu");

// A match holds no second bracket, so the search stays linear.
const BRACKETED = /([<＜﹤〈〈⟨]+)([^<＜﹤〈〈⟨>]*)/g;
const OUR_TAG = /^[\s/\\]*channel[\s\p{Pd}_−]+context/u;
const HOST_DELIMITER =
  /^[\s/]*(?:(?:begin|end|external)[\s_-]+(?:external|untrusted|openclaw)|(?:begin_|end_|openclaw))/;
const HOST_MARKER = /(openclaw)_(internal)_(context)/gi;

/** Swaps the brackets before a tag's name for others that no parser reads as brackets. */
function defuse(match: string, brackets: string, rest: string): string {
  if (rest.length < "end_".length) return match;
  // Marks go first, because normalising a long run of them takes quadratic time.
  const name = rest
    .replace(/[\p{M}\p{Cf}]+/gu, "")
    .normalize("NFKC")
    .toLowerCase();
  const isForged = OUR_TAG.test(name) || (brackets.length > 1 && HOST_DELIMITER.test(name));
  return isForged ? "‹".repeat(brackets.length) + rest : match;
}

/** Never longer than `raw`. Tags are defused last, because stripping could join the pieces of one. */
function clean(raw: string): string {
  if (HARMLESS.test(raw) && !raw.includes("_")) return raw;
  return raw
    .toWellFormed()
    .replace(LINE_BREAK, "\n")
    .replace(UNSEEN_UNLESS_NEEDED, "$1")
    .replace(BRACKETED, defuse)
    .replace(HOST_MARKER, "$1-$2-$3");
}

/** Content as quoted lines. */
export function quote(content: string): string {
  return QUOTE + (clean(content).trimEnd().replaceAll("\n", `\n${QUOTE}`) || "(no text)");
}

export function splitsPair(text: string, index: number): boolean {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff;
}

const ONE_WORD = /^[\p{L}\p{N}_@][\p{L}\p{M}\p{N}_@./:+…-]*$/u;
/** Names that would read as a section line or as the reader, or would finish a tag that the line above began. */
const RESERVED = /^(?:(?:new|earlier):|channel.?context|(?:new|earlier|you|channel|context)\W*$)/i;
const HEADER_PHRASE = /still.open|to.you|\bago\b|\b(?:COMMAND|QUERY|HANDOFF)\b/i;

/** A name as one word of a header or notice, in quotation marks unless it is plainly one. */
export function label(raw: string, maxChars: number): string {
  const name = abridge(clean(raw).replace(/\s+/g, " ").trim(), maxChars - 2);
  if (ONE_WORD.test(name) && !RESERVED.test(name)) return name;
  const inert = name
    .replace(/["“”＂]/g, "'")
    .replace(/[[<]/g, "(")
    .replace(/[\]>]/g, ")");
  return `"${HEADER_PHRASE.test(inert) ? inert.replace(/[ ,]+/g, "_") : inert}"`;
}

/** Cuts the middle, since names such as `case-<uuid>/work` differ at both ends. */
function abridge(name: string, maxChars: number): string {
  if (name.length <= maxChars) return name;
  const head = (maxChars - 1) >> 1;
  const tail = name.length - (maxChars - 1 - head);
  return `${name.slice(0, splitsPair(name, head) ? head - 1 : head)}…${name.slice(splitsPair(name, tail) ? tail + 1 : tail)}`;
}
