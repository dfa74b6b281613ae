import type { WindowMessage } from "../../src/protocol/types.ts";
import { briefOf, viewOf } from "../../test/briefing/view.ts";

export type Sent = Partial<WindowMessage> & Pick<WindowMessage, "senderId" | "content">;

export interface RecallCase {
  messages: Sent[];
  prompt: string;
  /** Those of `messages` that the turn depends on. */
  needed: Sent[];
}

/** The baseline's allowance for the frame, and for each header beside the sender's name. */
const BASELINE = { frameChars: 200, headerChars: 40 };

/** Earlier turns have shown all but the newest `unread` messages. */
export function briefingText({ messages, prompt }: RecallCase, maxChars: number, unread: number): string {
  return briefOf(viewOf(messages), { prompt, maxChars, since: Math.max(0, messages.length - unread) }).text;
}

export function newestFirstText({ messages }: RecallCase, maxChars: number): string {
  let room = maxChars - BASELINE.frameChars;
  const first = messages.findLastIndex(({ senderId, content }) => {
    room -= senderId.length + content.length + BASELINE.headerChars;
    return room < 0;
  });
  return messages
    .slice(first + 1)
    .map(({ content }) => content)
    .join("\n");
}

/** The mean share of needed messages that are in the text whole. */
export function recallOf(cases: RecallCase[], textOf: (each: RecallCase) => string): number {
  const shares = cases.map((each) => {
    const text = textOf(each);
    return each.needed.filter(({ content }) => text.includes(content)).length / each.needed.length;
  });
  return shares.reduce((sum, share) => sum + share, 0) / cases.length;
}
