import { LIMITS, MiB } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/problem.ts";
import { isLineBreak, measureObject, NUL_HINT, parseObject, parseTogether, refuseRepeatedKey } from "./json-object.ts";

export interface Place {
  /** Among the objects of the text, from 0. */
  index: number;
  /** Where the object starts, from 1. */
  line: number;
}

export interface PlacedObject extends Place {
  value: Record<string, unknown>;
  hasEscapes: boolean;
}

type Take = (object: PlacedObject) => void;

/** Measured, and not yet parsed. */
interface Found extends Place {
  source: string;
  keyCount: number;
}

/** How much text is parsed in one go. */
const GROUP_CHARS = 32_768;

const EXPECTED = {
  top: "a JSON object, an array of objects, or one object on each line",
  listStart: 'an object or "]"',
  afterItem: '"," or "]"',
  afterComma: "an object after the comma",
} as const;

type State = keyof typeof EXPECTED;

const AFTER_PUNCTUATION: Record<State, Record<string, State>> = {
  top: { "[": "listStart" },
  listStart: { "]": "top" },
  afterItem: { ",": "afterComma", "]": "top" },
  afterComma: {},
};

/**
 * Reads the objects out of one JSON object, an array of them or JSON Lines, however they are laid out.
 * The text may come in parts, so a file of any length takes the memory of one object.
 */
export class ObjectReader {
  #state: State = "top";
  #rest = "";
  #line = 1;
  #index = 0;
  #isBlank = true;

  /** Hands over each object that `part` completes. A `Refusal`, also one from `take`, is told its place. */
  push(part: string, take: Take): void {
    const text = this.#rest + part;
    // A last CR may be half of a CRLF.
    const end = text.endsWith("\r") ? text.length - 1 : text.length;
    let at = 0;
    let groupStart = 0;
    const group: Found[] = [];
    try {
      while (at < end) {
        const char = text.charAt(at);
        if (char !== "{" || this.#state === "afterItem") {
          this.#stepOver(char, isLineBreak(text, at++));
          continue;
        }
        const extent = measureObject(text, at);
        if (!extent) break;
        group.push({
          source: text.slice(at, extent.end),
          keyCount: extent.keyCount,
          index: this.#index++,
          line: this.#line,
        });
        at = extent.end;
        this.#line += extent.lineBreaks;
        this.#isBlank = false;
        if (this.#state !== "top") this.#state = "afterItem";
        if (at - groupStart < GROUP_CHARS) continue;
        handOver(group.splice(0), take);
        groupStart = at;
      }
      this.#rest = text.slice(at);
      if (this.#rest.length > LIMITS.bodyBytes) {
        throw new Refusal(
          "body_too_large",
          `the object that starts here is over ${LIMITS.bodyBytes / MiB} MiB, or never closed`,
        );
      }
    } catch (error) {
      handOver(group, take);
      throw placed(error, { index: this.#index, line: this.#line });
    }
    handOver(group, take);
  }

  /** Refuses a text that was empty, or stopped in the middle. */
  end(): void {
    if (this.#rest.startsWith("{")) {
      const fault = this.#rest.includes("\0") ? `holds ${NUL_HINT}` : "is never closed";
      throw placed(new Refusal("invalid_json", `the JSON object that starts here ${fault}`), {
        index: this.#index,
        line: this.#line,
      });
    }
    if (this.#state !== "top") throw this.#unexpected("the end");
    if (this.#isBlank) throw new Refusal("invalid_json", `the text is empty; expected ${EXPECTED.top}`);
  }

  #stepOver(char: string, isBreak: boolean): void {
    if (isBreak) this.#line++;
    // trim() also knows the byte-order mark, which joined files have in the middle.
    if (char.trim() === "") return;
    const next = AFTER_PUNCTUATION[this.#state][char];
    if (!next) throw this.#unexpected(describe(char));
    this.#state = next;
    this.#isBlank = false;
  }

  #unexpected(found: string): Refusal {
    const detail = `line ${this.#line}: invalid JSON: expected ${EXPECTED[this.#state]}, but found ${found}`;
    return new Refusal("invalid_json", detail, { index: this.#index, line: this.#line });
  }
}

function handOver(group: Found[], take: Take): void {
  const values = parseTogether(group.map((found) => found.source));
  group.forEach(({ source, keyCount, index, line }, at) => {
    try {
      const value = values?.[at] ?? parseObject(source);
      refuseRepeatedKey(value, source, keyCount);
      take({ value, hasEscapes: source.includes("\\"), index, line });
    } catch (error) {
      throw placed(error, { index, line });
    }
  });
}

function placed(error: unknown, place: Place): unknown {
  if (!(error instanceof Refusal) || error.place.line !== undefined) return error;
  return new Refusal(error.code, `${describePlace(place)}: ${error.message}`, { ...error.place, ...place });
}

export function describePlace({ index, line }: Place): string {
  return `index ${index}, line ${line}`;
}

function describe(char: string): string {
  if (char === "\0") return NUL_HINT;
  if (char === '"') return "a string (was the JSON encoded twice?)";
  if (char === "/" || char === "#") return "a comment";
  if (/[\p{L}\p{N}]/u.test(char)) return "plain text";
  return /[!-~]/.test(char) ? `"${char}"` : `U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
}
