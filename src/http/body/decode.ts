import { isUtf8 } from "node:buffer";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { Refusal } from "../../protocol/problem.ts";

const LONGEST_MARK = 3;

/** Gives a function that decodes a text part by part, until `isLast`. A byte-order mark in `start` outranks `charset`. */
export function strictDecoder(start: Uint8Array, charset = "utf-8"): (bytes: Uint8Array, isLast: boolean) => string {
  const encoding = getBOMEncoding(start) ?? charset;
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (bytes, isLast) => {
    try {
      decoder ??= new TextDecoder(encoding, { fatal: true });
      return decoder.decode(bytes, { stream: !isLast });
    } catch {
      if (!decoder) throw new Refusal("unsupported_encoding", "the charset in Content-Type is not known; send UTF-8");
      const detail = `the bytes are not valid ${decoder.encoding.toUpperCase()}; save or send the text as UTF-8`;
      throw new Refusal("invalid_encoding", detail);
    }
  };
}

export function bodyDecoder(chunks: readonly Buffer[], contentType = "") {
  const charset = /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(contentType)?.[1];
  return strictDecoder(Buffer.concat(chunks, LONGEST_MARK), charset && meantBy(charset, chunks));
}

export function decodeBody(bytes: Buffer, contentType?: string): string {
  return bodyDecoder([bytes], contentType)(bytes, true);
}

/** HTTP libraries label UTF-8 with their default charset, and Java's "UTF-16" is big-endian. Senders rely on both. */
function meantBy(charset: string, chunks: readonly Buffer[]): string {
  if (/^utf-8$|ascii/i.test(charset)) return "utf-8";
  const bytes = Buffer.concat(chunks);
  if (/^utf-?16/i.test(charset) && bytes.includes(0)) return bytes[0] === 0 ? "utf-16be" : charset;
  return isUtf8(bytes) ? "utf-8" : charset;
}
