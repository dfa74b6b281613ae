import { createHmac, timingSafeEqual } from "node:crypto";
import { Refusal } from "../../protocol/problem.ts";

export const SIGNATURE_HEADER = "x-qhorus-signature";

export function checkSignature(secret: string, body: readonly Buffer[], signature: string): void {
  const hmac = createHmac("sha256", secret);
  for (const chunk of body) hmac.update(chunk);
  const expected = hmac.digest();
  if (/^[0-9a-f]{64}$/i.test(signature) && timingSafeEqual(expected, Buffer.from(signature, "hex"))) return;
  const detail = "X-Qhorus-Signature must be the hex HMAC-SHA256 of the exact body, with no prefix";
  throw new Refusal("invalid_signature", detail, { field: "X-Qhorus-Signature" });
}
