import { createHmac, timingSafeEqual } from "node:crypto";
import { Refusal } from "../../protocol/problem.ts";

export const SIGNATURE_HEADER = "x-qhorus-signature";

export function checkSignature(secret: string, body: Buffer, signature: string): void {
  const expected = createHmac("sha256", secret).update(body).digest();
  if (/^[0-9a-f]{64}$/i.test(signature) && timingSafeEqual(expected, Buffer.from(signature, "hex"))) return;
  const detail = "X-Qhorus-Signature must be the hex HMAC-SHA256 of the exact body, with no prefix";
  throw new Refusal("invalid_signature", detail, { field: "X-Qhorus-Signature" });
}
