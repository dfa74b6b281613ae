import { namesAgent } from "../protocol/ids.ts";

const EVERY_TARGET = "*";

/** Whether an agent that reads a channel, holding `tags` on it, may see a message there that has a target. */
export function isVisible(target: string, senderId: string, agentId: string, tags: readonly string[]): boolean {
  return senderId === agentId || namesAgent(target, agentId) || tags.includes(target) || tags.includes(EVERY_TARGET);
}
