import { LIMITS } from "../protocol/limits.ts";
import { Refusal } from "../protocol/problem.ts";
import type { AgentGrants } from "../protocol/types.ts";

export interface Grant {
  readonly channelId: string;
  readonly tags: readonly string[];
}

const LIMIT_TEXT = {
  channels: ["channelIds", `an agent may read at most ${LIMITS.channelsPerAgent} channels`],
  tags: ["tags", `an agent may hold at most ${LIMITS.tagsPerAgent} different tags`],
  agents: ["agentId", `a tenant may have at most ${LIMITS.agentsPerTenant} agents`],
  grants: ["channelIds", `a tenant may have at most ${LIMITS.grantsPerTenant} grants (channels and tags)`],
} as const;

export type GrantLimit = keyof typeof LIMIT_TEXT;

export function limitExceeded(limit: GrantLimit): Refusal {
  const [field, rule] = LIMIT_TEXT[limit];
  return new Refusal("limit_exceeded", `${field}: ${rule}`, { field });
}

export function describeGrants(agentId: string, grants: readonly Grant[]): AgentGrants {
  const tagged = grants.filter((grant) => grant.tags.length > 0);
  return {
    agentId,
    channelIds: grants.map((grant) => grant.channelId),
    tagsByChannel: Object.fromEntries(tagged.map((grant) => [grant.channelId, [...grant.tags]])),
  };
}

/** Each channel counts one, and so does each tag on each channel. */
export function countGrants(grants: readonly Grant[]): number {
  return grants.reduce((sum, grant) => sum + 1 + grant.tags.length, 0);
}
