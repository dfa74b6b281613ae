import type { Association, ChannelClient, ChannelSummary, ContextWindow } from "../../client/index.ts";
import { HttpError } from "../../client/index.ts";
import { LIMITS } from "../../protocol/limits.ts";

/** No route describes one channel. A small tenant's fit in one page; in a large one, a few are searched for. */
const CHANNELS_LISTED = 200;
const CHANNELS_SEARCHED = 8;

/** What only a token that may list can know. */
export interface Listed {
  association: Association | null;
  /** Holds some or all of the agent's channels, among others. */
  channels: ChannelSummary[];
  /** For an unassociated agent: associated ids that differ from its own only in case. */
  nearMisses: string[];
}

export interface Snapshot {
  epoch: string | null;
  window: ContextWindow;
  listed: Listed | undefined;
}

/** Each refusal is a line in the service's log, so a token is refused only once. */
const mayNotList = new WeakSet<ChannelClient>();

export async function loadSnapshot(client: ChannelClient, agentId: string, signal: AbortSignal): Promise<Snapshot> {
  // The whole window, as the briefing route reads it: a read from a cursor would not show what was erased or revoked.
  const window = await client.getContext(agentId, { limit: LIMITS.replyMessages.max, signal });
  let listed: Listed | undefined;
  try {
    if (!mayNotList.has(client)) listed = await loadListed(client, agentId, window, signal);
  } catch (error) {
    if (!(error instanceof HttpError && error.code === "wrong_role")) throw error;
    mayNotList.add(client);
  }
  return { epoch: window.epoch, window, listed };
}

async function loadListed(
  client: ChannelClient,
  agentId: string,
  window: ContextWindow,
  signal: AbortSignal,
): Promise<Listed> {
  if (!window.agentHasAssociation) {
    const { associations } = await client.listAssociations({ search: agentId, limit: LIMITS.pageItems.max, signal });
    const isNearMiss = (id: string) => id !== agentId && id.toLowerCase() === agentId.toLowerCase();
    return { association: null, channels: [], nearMisses: associations.map((a) => a.agentId).filter(isNearMiss) };
  }
  const association = await client.getAssociation(agentId, { signal });
  const channels = await describeChannels(client, association?.channelIds ?? [], window, signal);
  return { association, channels, nearMisses: [] };
}

async function describeChannels(
  client: ChannelClient,
  channelIds: string[],
  window: ContextWindow,
  signal: AbortSignal,
): Promise<ChannelSummary[]> {
  const { channels, next } = await client.listChannels({ limit: CHANNELS_LISTED, signal });
  if (next === null) return channels;
  // A channel with messages describes itself. The silent ones are those that need explaining.
  const heard = new Set(window.messages.map(({ channelId }) => channelId));
  for (const search of channelIds.filter((id) => !heard.has(id)).slice(0, CHANNELS_SEARCHED)) {
    channels.push(...(await client.listChannels({ search, signal })).channels);
  }
  return channels;
}
