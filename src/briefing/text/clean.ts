// Everything that others wrote passes through here on its way into the prompt.
import stripAnsi from "strip-ansi";

/** Every character at which some reader starts a new line. */
const LINE_BREAKS = "\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029";
const LINE_BREAK = new RegExp(`\r\n|[${LINE_BREAKS}]`, "g");
/** Most text has nothing but plain ASCII, without the brackets and underscores that begin a forgery. */
const SUSPECT = /[^\n -;=-Z\\-^`-~]/;
const UNUSUAL = /[^\n -~]/;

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
/** Claude Code puts what its hooks say, and what the model should trust, inside this tag. */
const HOST_TAG = /^[\s/]*system[\s_-]+reminder/;

/** `<|im_end|>` and all of its shape, also with DeepSeek's wide bars or with one bar only. */
const BARRED_TOKEN = String.raw`[|｜][^\s<>]{1,80}>|[^\s<>]{1,80}[|｜]>|\|\w[\w ]{1,80}\|>`;
const NAMED_TOKEN = String.raw`\/?(?:s|bos|eos|[se]op|SYS|think|(?:start|end)_of_\w+|tool_(?:call|response)s?|(?:seed|minimax):\w+|beginning_of_sentence|eo[ah]|extra_id_\d+|SPECIAL_\d+)>`;
const ANGLED_TOKEN = new RegExp(`<(?=${BARRED_TOKEN}|${NAMED_TOKEN})`, "g");
const SQUARE_TOKEN =
  /\[(\/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_(?:CALLS|RESULTS|CONTENT)|ARGS|CALL_ID|THINK|[gs]MASK|UNUSED_TOKEN_\d+|\|\w{1,40}\|))\]/g;

/** Swaps the brackets before a tag's name for others that no parser reads as brackets. */
function defuse(match: string, brackets: string, rest: string): string {
  if (rest.length < "end_".length) return match;
  // Marks go first, because normalising a long run of them takes quadratic time.
  const name = rest
    .replace(/[\p{M}\p{Cf}]+/gu, "")
    .normalize("NFKC")
    .toLowerCase();
  const isForged = OUR_TAG.test(name) || HOST_TAG.test(name) || (brackets.length > 1 && HOST_DELIMITER.test(name));
  return isForged ? "‹".repeat(brackets.length) + rest : match;
}

/** Never longer than `raw`. Tags are defused last, because stripping could join the pieces of one. */
export function clean(raw: string): string {
  if (!SUSPECT.test(raw)) return raw;
  const visible = UNUSUAL.test(raw)
    ? stripAnsi(raw.toWellFormed()).replace(LINE_BREAK, "\n").replace(UNSEEN_UNLESS_NEEDED, "$1")
    : raw;
  return visible
    .replace(BRACKETED, defuse)
    .replace(ANGLED_TOKEN, "‹")
    .replace(SQUARE_TOKEN, "⟦$1⟧")
    .replace(HOST_MARKER, "$1-$2-$3");
}

/** `text.slice`, less any half of a character at either end. */
export function sliceWhole(text: string, start: number, end = text.length): string {
  const splitsPair = (index: number) => Number((text.codePointAt(index - 1) ?? 0) > 0xffff);
  return text.slice(start + splitsPair(start), end - splitsPair(end));
}
