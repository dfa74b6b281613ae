import { isUtf8 } from "node:buffer";
import { TextDecoder } from "node:util";
import { Refusal } from "../../protocol/problem.ts";

/** Turns bytes into text, part by part, and refuses those that are not valid in their encoding. */
export class StrictDecoder {
  readonly #decoder: TextDecoder;

  /** `start` holds at least the first two bytes. A byte-order mark there outranks `charset`. */
  constructor(start: Uint8Array, charset = "utf-8") {
    try {
      this.#decoder = new TextDecoder(utf16Marked(start) ?? charset, { fatal: true });
    } catch {
      throw new Refusal("unsupported_encoding", "the charset in Content-Type is not known; send UTF-8");
    }
  }

  push(bytes: Uint8Array): string {
    return this.#decode(bytes, true);
  }

  end(): string {
    return this.#decode(undefined, false);
  }

  #decode(bytes: Uint8Array | undefined, stream: boolean): string {
    try {
      return this.#decoder.decode(bytes, { stream });
    } catch {
      const encoding = this.#decoder.encoding.toUpperCase();
      throw new Refusal("invalid_encoding", `the bytes are not valid ${encoding}; save or send the text as UTF-8`);
    }
  }
}

export function decodeBody(bytes: Buffer, contentType = ""): string {
  const charset = contentType.includes(";") ? /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(contentType)?.[1] : undefined;
  // HTTP libraries label UTF-8 with their default charset, while real Latin-1 is almost never valid UTF-8.
  const isWide = charset !== undefined && /^utf-?16/i.test(charset) && bytes.includes(0);
  if (!isWide && isUtf8(bytes)) return bytes.toString();
  // TextDecoder takes ASCII for Windows-1252, in which every byte is valid.
  if (charset && /ascii/i.test(charset)) return decodeBody(bytes);
  const decoder = new StrictDecoder(
    bytes,
    charset && /^utf-?16$/i.test(charset) && bytes[0] === 0 ? "utf-16be" : charset,
  );
  return decoder.push(bytes) + decoder.end();
}

function utf16Marked(start: Uint8Array): string | undefined {
  if (start[0] === 0xff && start[1] === 0xfe) return "utf-16le";
  if (start[0] === 0xfe && start[1] === 0xff) return "utf-16be";
  return undefined;
}
