// JSON.parse reads each object. This only finds where they are, and stops what would cost JSON.parse hundreds of megabytes.
// A streaming parser cannot take its place: @streamparser/json drops U+FEFF inside strings.
import { LIMITS, MiB } from "../../protocol/limits.ts";
import { invalidField, printableKey, Refusal } from "../../protocol/problem.ts";

export interface PlacedObject {
  value: Record<string, unknown>;
  /** Among the objects of the text, from 0. */
  index: number;
  /** Where it starts, from 1. */
  line: number;
}

/** What may come next between objects, and where it leads. */
const GRAMMAR: Record<string, { expected: string; next: Record<string, string> }> = {
  top: {
    expected: "a JSON object, an array of objects, or one object on each line",
    next: { "{": "top", "[": "list" },
  },
  list: { expected: 'an object or "]"', next: { "{": "item", "]": "top" } },
  item: { expected: '"," or "]"', next: { ",": "comma", "]": "top" } },
  comma: { expected: "an object after the comma", next: { "{": "item" } },
};
const LINE_BREAK = /\r\n?|\n/g;

/**
 * Reads the objects out of one JSON object, an array of them or JSON Lines, however they are laid out.
 * The text may come in parts, so a file of any length takes the memory of one object.
 */
export class ObjectReader {
  #state = "top";
  #rest = "";
  #line = 1;
  #index = 0;
  #isBlank = true;

  /** Hands over each object that `part` completes. A `Refusal`, also one from `take`, is told its place. */
  push(part: string, take: (object: PlacedObject) => void): void {
    this.#rest += part;
    try {
      // \s also knows the byte-order mark, which joined files have in the middle.
      for (let at = this.#rest.search(/\S/); at >= 0; at = this.#rest.search(/\S/)) {
        this.#pass(at);
        const char = this.#rest.charAt(0);
        const next = GRAMMAR[this.#state]?.next[char];
        if (!next) throw this.#unexpected(char === '"' ? "a string (was the JSON encoded twice?)" : "other text");
        const object = char === "{" ? objectAtStart(this.#rest) : { length: 1, value: undefined };
        if (!object) break;
        if (object.value) take({ value: object.value, index: this.#index, line: this.#line });
        if (object.value) this.#index++;
        this.#pass(object.length);
        this.#state = next;
        this.#isBlank = false;
      }
      if (this.#rest.length <= LIMITS.bodyBytes) return;
      throw new Refusal("body_too_large", `the object here is over ${LIMITS.bodyBytes / MiB} MiB, or never closed`);
    } catch (error) {
      throw error instanceof Refusal ? this.#placed(error) : error;
    }
  }

  /** Refuses a text that was empty, or stopped in the middle. */
  end(): void {
    if (this.#rest.startsWith("{")) throw this.#placed(invalidJson("the object here is never closed", this.#rest));
    if (this.#state !== "top" || this.#isBlank)
      throw this.#placed(this.#unexpected(this.#isBlank ? "it empty" : "the end"));
  }

  #pass(length: number): void {
    const passed = this.#rest.slice(0, length);
    while (LINE_BREAK.test(passed)) this.#line++;
    this.#rest = this.#rest.slice(length);
  }

  #unexpected(found: string): Refusal {
    return invalidJson(`expected ${GRAMMAR[this.#state]?.expected}, but found ${found}`, this.#rest);
  }

  #placed({ code, message, place }: Refusal): Refusal {
    const [index, line] = [this.#index, this.#line];
    return new Refusal(code, `index ${index}, line ${line}: ${message}`, { ...place, index, line });
  }
}

/** Gives undefined if the text ends before the object does. */
function objectAtStart(text: string): { value: Record<string, unknown>; length: number } | undefined {
  const keys: string[] = [];
  let [depth, values, stringStart] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') {
      stringStart = at;
      at = closingQuote(text, at);
    } else if (char === ":" && depth === 1) {
      if (keys.length <= values) keys.push(text.slice(stringStart, at));
    } else if (char === "," || char === "{" || char === "[") {
      if (++values > LIMITS.jsonValues) throw tooComplex(`has more than ${LIMITS.jsonValues} values`);
      if (char !== "," && ++depth > LIMITS.jsonDepth)
        throw tooComplex(`is nested deeper than ${LIMITS.jsonDepth} levels`);
    } else if ((char === "}" || char === "]") && --depth === 0) {
      return { value: parse(text.slice(0, at + 1), keys), length: at + 1 };
    }
  }
  return undefined;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

function parse(source: string, keys: string[]): Record<string, unknown> {
  let value: Record<string, unknown>;
  try {
    value = JSON.parse(source);
  } catch {
    // V8's own message may quote the input, which may be private.
    throw invalidJson("the object here is not valid JSON: look for a bare word, a comment or a stray comma", source);
  }
  if (Object.keys(value).length === keys.length) return value;
  // JSON.parse keeps the last of two equal keys, which would lose the other without a word.
  const seen = new Set<string>();
  const repeated = keys.map((key) => JSON.parse(key)).find((key) => seen.size === seen.add(key).size);
  throw invalidField(printableKey(repeated), "is given twice");
}

function invalidJson(fault: string, source: string): Refusal {
  const hint = source.includes("\0") ? "; it holds a NUL byte, as UTF-16 without a byte-order mark does" : "";
  return new Refusal("invalid_json", fault + hint);
}

function tooComplex(fault: string): Refusal {
  return new Refusal("limit_exceeded", `the JSON ${fault}`);
}

/** Reads a text that is one JSON object. An empty text is an empty object. */
export function readObject(text: string): Record<string, unknown> {
  let object: Record<string, unknown> = {};
  if (text.trim() === "") return object;
  const notOneObject = () => new Refusal("invalid_json", "the body must be one JSON object", { line: 1 });
  if (!/^\s*\{/.test(text)) throw notOneObject();
  const reader = new ObjectReader();
  reader.push(text, ({ value, index }) => {
    if (index > 0) throw notOneObject();
    object = value;
  });
  reader.end();
  return object;
}
