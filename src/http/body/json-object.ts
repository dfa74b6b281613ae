import { LIMITS } from "../../protocol/limits.ts";
import { invalidField, Refusal } from "../../protocol/problem.ts";

const code = (char: string) => char.charCodeAt(0);
const [QUOTE, BACKSLASH, COLON, COMMA] = [code('"'), code("\\"), code(":"), code(",")];
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = [code("{"), code("}"), code("["), code("]")];
const [LINE_FEED, CARRIAGE_RETURN] = [code("\n"), code("\r")];

export const NUL_HINT = "a NUL byte (UTF-16 needs a byte-order mark; better, use UTF-8)";

export interface Extent {
  /** Just past the closing brace. */
  end: number;
  lineBreaks: number;
  keyCount: number;
}

/**
 * Finds where the object at `start` ends, or gives undefined if `text` ends first. This runs before JSON.parse,
 * which has no limits of its own and spends hundreds of megabytes on 8 MiB of brackets.
 */
export function measureObject(text: string, start: number, keys?: string[]): Extent | undefined {
  let depth = 0;
  let values = 0;
  let lineBreaks = 0;
  let keyCount = 0;
  let stringStart = start;
  for (let at = start; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) {
      stringStart = at;
      at = closingQuote(text, at);
    } else if (char === COLON) {
      if (depth !== 1) continue;
      keyCount++;
      keys?.push(JSON.parse(text.slice(stringStart, at)));
    } else if (char === COMMA || char === OPEN_OBJECT || char === OPEN_LIST) {
      if (++values > LIMITS.jsonValues) throw tooComplex(`has more than ${LIMITS.jsonValues} values`);
      if (char !== COMMA && ++depth > LIMITS.jsonDepth)
        throw tooComplex(`is nested deeper than ${LIMITS.jsonDepth} levels`);
    } else if (char === CLOSE_OBJECT || char === CLOSE_LIST) {
      if (--depth === 0) return { end: at + 1, lineBreaks, keyCount };
    } else if (isLineBreak(text, at)) {
      lineBreaks++;
    }
  }
  return undefined;
}

export function parseObject(source: string): Record<string, unknown> {
  try {
    return JSON.parse(source);
  } catch (error) {
    // UTF-16 without a mark is valid UTF-8 with a NUL after each character.
    const hint = source.includes("\0") ? `: it holds ${NUL_HINT}` : syntaxHint(error);
    throw new Refusal("invalid_json", `the object that starts here is not valid JSON${hint}`);
  }
}

/** JSON.parse is faster on a list of like objects than on each alone. Gives undefined where that does not work. */
export function parseTogether(sources: string[]): Record<string, unknown>[] | undefined {
  try {
    return sources.length > 1 ? JSON.parse(`[${sources.join(",")}]`) : undefined;
  } catch {
    return undefined;
  }
}

/** CRLF counts once. */
export function isLineBreak(text: string, at: number): boolean {
  const char = text.charCodeAt(at);
  return char === LINE_FEED || (char === CARRIAGE_RETURN && text.charCodeAt(at + 1) !== LINE_FEED);
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

function tooComplex(fault: string): Refusal {
  return new Refusal("limit_exceeded", `the JSON ${fault}`);
}

// Some of V8's messages quote the input, which may be private. Those that give a position do not.
function syntaxHint(error: unknown): string {
  const found = /^([^"]+?)(?: in JSON)? at position (\d+)/.exec(error instanceof Error ? error.message : "");
  return found ? `: ${found[1]}, ${found[2]} characters in` : ": look for a bare word, a comment or a stray comma";
}

// JSON.parse keeps the last of two equal keys, which would lose the other without a word.
export function refuseRepeatedKey(object: object, source: string, keyCount: number): void {
  if (Object.keys(object).length === keyCount) return;
  const keys: string[] = [];
  measureObject(source, 0, keys);
  const seen = new Set<string>();
  const repeated = keys.find((key) => seen.size === seen.add(key).size) ?? "";
  throw invalidField(printableKey(repeated), "is given twice");
}

/** A caller's key, made safe to name in an error or a log. */
export function printableKey(key: string): string {
  return key.slice(0, 64).replace(/[^\p{L}\p{N} -~]/gu, "?") || '""';
}
