import type { AgentGrants } from "./types.ts";

/** The tag that lets an agent post on a channel. `*` does not stand for it. */
export const CAN_POST = "can:post";

/** For a model, in the team line and in the MCP server's instructions. */
export const WHEN_TO_POST =
  "Use channel_post to share a decision, result or warning, to ask a teammate (to, type COMMAND or QUERY), and to answer " +
  "or decline a request (replyTo), never for thanks or chatter; pin (pinFor) only a rule or limit that must last.";

const CHAT = "chat:";

/** The channel that mirrors a group conversation, such as `telegram:-100500`. */
export function chatChannel(conversationId: string): string {
  return CHAT + conversationId;
}

/** Outsiders hear what agents read on such a channel, so nothing may get there by accident. */
export function isChatChannel(channelId: string): boolean {
  return channelId.startsWith(CHAT);
}

/** A channel may be called "constructor", which every object has. */
export function tagsOn(agent: AgentGrants | null | undefined, channelId: string): string[] {
  return (agent && Object.hasOwn(agent.tagsByChannel, channelId) && agent.tagsByChannel[channelId]) || [];
}

export function mayPost(agent: AgentGrants | null | undefined, channelId: string): boolean {
  return tagsOn(agent, channelId).includes(CAN_POST);
}
