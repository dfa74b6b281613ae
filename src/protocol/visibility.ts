import { namesAgent } from "./ids.ts";
import type { WindowMessage } from "./types.ts";

export const EVERY_TARGET = "*";

/** Whether an agent that reads a channel, holding `tags` on it, may see a message there. */
export function isVisible(
  { target, senderId }: Pick<WindowMessage, "target" | "senderId">,
  agentId: string,
  tags: readonly string[],
): boolean {
  if (target === undefined || senderId === agentId || namesAgent(target, agentId)) return true;
  // The tag instance:X makes X the agent's name on that channel.
  return [target, EVERY_TARGET, `instance:${target}`, `instance:${senderId}`].some((tag) => tags.includes(tag));
}
