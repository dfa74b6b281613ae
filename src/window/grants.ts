// Which agent may read which channels.
import { LIMITS } from "../protocol/limits.ts";
import { Refusal } from "../protocol/problem.ts";
import type { AgentGrants } from "../protocol/types.ts";
import { keepChannelIfUsed } from "./retention.ts";
import { type Agent, countGrants } from "./state/agents.ts";
import type { TenantState } from "./state/state.ts";

function limitExceeded(field: string, rule: string): Refusal {
  return new Refusal("limit_exceeded", `${field}: ${rule}`, { field });
}

/** Only ever adds. `tags` hold on these channels alone. */
export function grant(state: TenantState, agentId: string, channelIds: readonly string[], tags: readonly string[]) {
  const { agents } = state;
  const { limits } = state.rules;
  const before = agents.get(agentId);
  const merged = new Map(before?.grants.map((each) => [each.channelId, each.tags]));
  // Before the merging, whose work grows with the product of the two.
  if (new Set([...merged.keys(), ...channelIds]).size > limits.channelsPerAgent)
    throw limitExceeded("channelIds", `an agent may read at most ${LIMITS.channelsPerAgent} channels`);
  if (new Set([...merged.values(), tags].flat()).size > limits.tagsPerAgent)
    throw limitExceeded("tags", `an agent may hold at most ${LIMITS.tagsPerAgent} different tags`);

  for (const channelId of channelIds) merged.set(channelId, [...new Set([...(merged.get(channelId) ?? []), ...tags])]);
  const grants = [...merged].map(([channelId, held]) => ({ channelId, tags: held }));
  const added = countGrants(grants) - countGrants(before?.grants ?? []);
  if (before && added === 0) return before;
  if (!before && agents.size >= limits.agentsPerTenant)
    throw limitExceeded("agentId", `a tenant may have at most ${LIMITS.agentsPerTenant} agents`);
  if (agents.index.grants.value + added > limits.grantsPerTenant)
    throw limitExceeded("channelIds", `a tenant may have at most ${LIMITS.grantsPerTenant} grants (channels and tags)`);

  const agent: Agent = { agentId, grants };
  agents.set(agentId, agent);
  for (const channelId of channelIds) keepChannelIfUsed(state, channelId);
  return agent;
}

/** Takes all of the agent's channels where `channelIds` is left out. */
export function revoke(state: TenantState, agentId: string, channelIds?: readonly string[]): void {
  const before = state.agents.get(agentId)?.grants ?? [];
  const revoked = new Set(channelIds ?? before.map(({ channelId }) => channelId));
  const grants = before.filter(({ channelId }) => !revoked.has(channelId));
  if (grants.length === before.length) return;
  if (grants.length > 0) state.agents.set(agentId, { agentId, grants });
  else for (const table of [state.agents, state.activities, state.files]) table.delete(agentId);
  for (const channelId of revoked) keepChannelIfUsed(state, channelId);
}

export function describeGrants({ agentId, grants }: Agent): AgentGrants {
  const tagged = grants.filter(({ tags }) => tags.length > 0);
  return {
    agentId,
    channelIds: grants.map(({ channelId }) => channelId),
    tagsByChannel: Object.fromEntries(tagged.map(({ channelId, tags }) => [channelId, [...tags]])),
  };
}
