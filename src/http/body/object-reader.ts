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

/**
 * Reads the objects out of one JSON object, an array of them or JSON Lines, however they are laid out.
 * The text may come in parts, so a file of any length takes the memory of one object.
 */
export class ObjectReader {
  #state = "top";
  #open: OpenObject | undefined;
  #line = 1;
  #index = 0;
  #previous = "";
  #isBlank = true;

  /** Hands over each object that `part` completes. A `Refusal`, also one from `take`, is told its place. */
  push(part: string, take: (object: PlacedObject) => void): void {
    try {
      for (let at = 0; at < part.length; ) {
        if (!this.#open) this.#passBetweenObjects(part, at);
        at = this.#open ? this.#open.readOn(part, at) : at + 1;
        if (!this.#open?.isClosed) continue;
        const { source, keys } = this.#open;
        take({ value: parse(source, keys), index: this.#index, line: this.#line });
        this.#line += source.match(/\r\n?|\n/g)?.length ?? 0;
        this.#index++;
        this.#open = undefined;
      }
    } catch (error) {
      throw error instanceof Refusal ? this.#placed(error) : error;
    }
  }

  /** Refuses a text that was empty, or stopped in the middle. */
  end(): void {
    if (this.#open) throw this.#placed(invalidJson("the object here is never closed", this.#open.source));
    if (this.#isBlank) throw this.#placed(this.#unexpected("it empty"));
    if (this.#state !== "top") throw this.#placed(this.#unexpected("the end"));
  }

  #passBetweenObjects(part: string, at: number): void {
    const char = part.charAt(at);
    if (char === "\r" || (char === "\n" && this.#previous !== "\r")) this.#line++;
    this.#previous = char;
    // This also passes the byte-order mark, which joined files have in the middle.
    if (char.trim() === "") return;
    const next = GRAMMAR[this.#state]?.next[char];
    if (!next) throw this.#unexpected(char === '"' ? "a string (was the JSON encoded twice?)" : "other text", part);
    this.#state = next;
    this.#isBlank = false;
    if (char === "{") this.#open = new OpenObject();
  }

  #unexpected(found: string, source = ""): Refusal {
    return invalidJson(`expected ${GRAMMAR[this.#state]?.expected}, but found ${found}`, source);
  }

  #placed({ code, message, place }: Refusal): Refusal {
    const [index, line] = [this.#index, this.#line];
    return new Refusal(code, `index ${index}, line ${line}: ${message}`, { ...place, index, line });
  }
}

type Span = [start: number, end: number];

/** An object whose end is being looked for. It looks at each character once, however the text is split. */
class OpenObject {
  source = "";
  /** Where its own keys stand in `source`. */
  readonly keys: Span[] = [];
  #depth = 0;
  #values = 0;
  #stringStart = 0;
  #within: "string" | "escape" | undefined;

  get isClosed(): boolean {
    return this.#depth === 0;
  }

  /** Takes `part` from `start` up to the object's end, and gives where it stopped. */
  readOn(part: string, start: number): number {
    const offset = this.source.length - start;
    let at = start;
    do this.#step(part.charAt(at), offset + at);
    while (++at < part.length && !this.isClosed);
    this.source += part.slice(start, at);
    if (this.source.length <= LIMITS.bodyBytes) return at;
    throw new Refusal("body_too_large", `the object here is over ${LIMITS.bodyBytes / MiB} MiB, or never closed`);
  }

  #step(char: string, at: number): void {
    if (this.#within === "escape") this.#within = "string";
    else if (this.#within === "string") {
      if (char === "\\") this.#within = "escape";
      else if (char === '"') this.#within = undefined;
    } else if (char === '"') {
      this.#within = "string";
      this.#stringStart = at;
    } else if (char === ":") {
      if (this.#depth === 1 && this.keys.length < this.#values) this.keys.push([this.#stringStart, at]);
    } else if (char === "," || char === "{" || char === "[") {
      if (++this.#values > LIMITS.jsonValues) throw tooComplex(`has more than ${LIMITS.jsonValues} values`);
      if (char !== "," && ++this.#depth > LIMITS.jsonDepth)
        throw tooComplex(`is nested deeper than ${LIMITS.jsonDepth} levels`);
    } else if (char === "}" || char === "]") this.#depth--;
  }
}

function parse(source: string, keys: Span[]): Record<string, unknown> {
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
  const repeated = keys.map((key) => JSON.parse(source.slice(...key))).find((key) => seen.size === seen.add(key).size);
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
