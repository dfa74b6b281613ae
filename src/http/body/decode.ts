import { MIMEType } from "node:util";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { Refusal } from "../../protocol/problem.ts";

/** Gives a function that decodes a text part by part, until `isLast`. A byte-order mark in `start` outranks the charset. */
export function strictDecoder(start: Uint8Array, contentType?: string): (bytes: Uint8Array, isLast: boolean) => string {
  const decoder = decoderFor(start, contentType);
  return (bytes, isLast) => {
    try {
      return decoder.decode(bytes, { stream: !isLast });
    } catch {
      const detail = `the bytes are not valid ${decoder.encoding.toUpperCase()}; save or send the text as UTF-8`;
      throw new Refusal("invalid_encoding", detail);
    }
  };
}

export function decodeBody(bytes: Uint8Array, contentType?: string): string {
  return strictDecoder(bytes, contentType)(bytes, true);
}

function decoderFor(start: Uint8Array, contentType = "application/json") {
  try {
    const encoding = getBOMEncoding(start) ?? new MIMEType(contentType).params.get("charset") ?? "utf-8";
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new Refusal("unsupported_encoding", "the charset in Content-Type is not known; send UTF-8");
  }
}
