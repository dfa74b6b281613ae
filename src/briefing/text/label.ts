import type { WindowMessage } from "../../protocol/types.ts";
import { clean, sliceWhole } from "./clean.ts";

const ONE_WORD = /^[\p{L}\p{N}_@][\p{L}\p{M}\p{N}_@./:+…-]*$/u;
/** Names that would read as a section line or as the reader, or would finish a tag that the line above began. */
const RESERVED = /^(?:(?:new|earlier):|channel.?context|(?:new|earlier|you|anyone|channel|context)\W*$)/i;
const HEADER_PHRASE = /still.open|yet.seen|no.answer|to.you|pinned|replaces.#|\bago\b|\b(?:COMMAND|QUERY|HANDOFF)\b/i;

const BRACKET = /[[\]]/g;
/** In a path such as `app/[id]/page.tsx` a bracket goes only if it could begin a notice. */
const NOTICE_BRACKET =
  /\[(?=\s?(?:(?:re)?start|gap|over(?:flow|lap)|expired|omitted|idle|withdrawn|team|unavailable|none)\b)/gi;

/** A name as one word of a header or notice, in quotation marks unless it is plainly one. */
export function label(raw: string, maxChars: number, brackets = BRACKET): string {
  const name = abridge(clean(raw).replace(/\s+/g, " ").trim(), maxChars - 2);
  return ONE_WORD.test(name) && !RESERVED.test(name) ? name : inert(name, brackets);
}

export const pathLabel = (path: string, maxChars: number) => label(path, maxChars, NOTICE_BRACKET);

/** One clean line in quotation marks, which nothing in it can end, and which cannot pass for a part of a header. */
export function inert(line: string, brackets = BRACKET): string {
  const plain = line
    .replace(/["“”＂]/g, "'")
    .replace(brackets, (bracket) => (bracket === "[" ? "(" : ")"))
    .replaceAll("<", "(")
    .replaceAll(">", ")");
  return `"${HEADER_PHRASE.test(plain) ? plain.replace(/[ ,]+/g, "_") : plain}"`;
}

/** Cuts the middle, since names such as `case-<uuid>/work` differ at both ends. */
function abridge(name: string, maxChars: number): string {
  if (name.length <= maxChars) return name;
  const head = (maxChars - 1) >> 1;
  return `${sliceWhole(name, 0, head)}…${sliceWhole(name, name.length - (maxChars - 1 - head))}`;
}

/** Whether a model that copied `written` from a header may mean `name`. */
export function isWrittenAs(written: string, name: string): boolean {
  const bare = (text: string) => text.replace(/^"|"$/g, "");
  const whole = bare(label(name, Number.POSITIVE_INFINITY));
  const [head = "", tail] = bare(written).split("…");
  return tail === undefined ? whole === head : whole.startsWith(head) && whole.endsWith(tail);
}

/** Names as one text writes them: the smaller its budget, the shorter. */
export class Names {
  readonly #maxChars: number;
  readonly #labels = new Map<string, string>();

  constructor(budget: number) {
    this.#maxChars = Math.min(66, Math.max(26, Math.floor(budget / 20)));
  }

  of(raw: string): string {
    let name = this.#labels.get(raw);
    if (name === undefined) {
      name = label(raw, this.#maxChars);
      this.#labels.set(raw, name);
    }
    return name;
  }

  ofChannel({ channelName, channelId }: WindowMessage): string {
    return this.of(channelName || channelId);
  }
}
