import type { ChannelClient } from "../../client/client.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { ContextWindow } from "../../protocol/types.ts";
import { type Finding, fault, ok, warning } from "../../terminal/finding.ts";
import { counted, shellWord } from "../../terminal/output.ts";
import { CHECK_SENDERS, checkChannels } from "./channels.ts";

export async function* checkAgent(client: ChannelClient, agentId: string): AsyncGenerator<Finding> {
  const association = await client.getAssociation(agentId);
  if (!association) return yield unassociated(agentId, await nearMiss(client, agentId));
  yield ok("agent", `${agentId} reads ${counted(association.channelIds.length, "channel")}`);
  yield* checkChannels(client, association);
}

export async function* checkAllAgents(client: ChannelClient, total: number): AsyncGenerator<Finding> {
  if (total === 0) return yield warning("agent", "no agent is associated", "ccw associate AGENT CHANNEL...");
  yield ok("agent", `${counted(total, "agent")} associated; name one to check it`);
  yield* checkChannels(client);
}

/** All that a reader's token can learn. It cannot tell a mistaken channel from a team that has not spoken yet. */
export function* checkAgentByWindow(agentId: string, window: ContextWindow): Generator<Finding> {
  if (!window.agentHasAssociation) return yield unassociated(agentId);
  yield ok("agent", `${agentId} is associated`);
  if (Date.parse(window.lastChannelActivity) > 0)
    yield ok("channels", `the last message came at ${window.lastChannelActivity}`);
  else yield warning("channels", `no message has come for ${agentId} on any of its channels`, CHECK_SENDERS);
}

function unassociated(agentId: string, similar?: string): Finding {
  const associate = `ccw associate ${shellWord(agentId)} CHANNEL...`;
  if (similar === undefined) return fault("agent", `${agentId} is not associated`, associate);
  const detail = `${agentId} is not associated, but ${similar} is, and ids are case-sensitive`;
  return fault("agent", detail, `use the spelling that its host has; if that is this one: ${associate}`);
}

async function nearMiss(client: ChannelClient, agentId: string): Promise<string | undefined> {
  const query = { search: agentId, limit: LIMITS.pageItems.max };
  const { associations } = await client.listAssociations(query);
  return associations.find((other) => other.agentId.toLowerCase() === agentId.toLowerCase())?.agentId;
}
