import type { WindowMessage } from "../../../src/protocol/types.ts";

export type Sent = Partial<WindowMessage> & Pick<WindowMessage, "senderId" | "content">;

export interface RecallCase {
  messages: Sent[];
  prompt: string;
  /** Those of `messages` that the turn depends on. */
  needed: Sent[];
}
