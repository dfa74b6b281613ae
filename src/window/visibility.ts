import { namesAgent } from "../protocol/ids.ts";

export const EVERY_TARGET = "*";

/** Whether an agent that reads a channel, holding `tags` on it, may see a message there that has a target. */
export function isVisible(target: string, senderId: string, agentId: string, tags: readonly string[]): boolean {
  if (senderId === agentId || namesAgent(target, agentId)) return true;
  // The tag instance:X makes X the agent's name on that channel.
  return [target, EVERY_TARGET, `instance:${target}`, `instance:${senderId}`].some((tag) => tags.includes(tag));
}
