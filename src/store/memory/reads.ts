import { isStale, type Lineage } from "../../protocol/cursor.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { View } from "../../protocol/view.ts";
import type { Grant } from "../../window/grants.ts";
import { activityTime, type ReadQuery, unassociatedRead, type ViewQuery, type WindowRead } from "../../window/store.ts";
import type { Channel, Entry } from "./channel.ts";
import { type Head, maySee, mergeNewest } from "./merge.ts";
import type { ParsedMessages } from "./parsed-messages.ts";
import type { TenantState } from "./tenant-state.ts";

interface Source {
  channel: Channel;
  tags: readonly string[];
}

export function readWindow(
  state: TenantState,
  lineage: Lineage & { epoch: string },
  agentId: string,
  query: ReadQuery,
): WindowRead {
  const snapshot = state.registry.agents.get(agentId);
  if (!snapshot) return unassociatedRead(lineage.epoch);
  const currentWindowSeq = state.ring.currentSeq;
  const cursorReset = isStale(query, lineage, currentWindowSeq);
  const since = cursorReset ? 0 : query.since;
  const sources = sourcesOf(state, snapshot.grants);
  const { entries, lastCut } = mergeNewest(headsOf(sources, since), agentId, since, query.limit, query.most);
  return {
    messages: entries.map(({ json }) => json),
    channelIds: snapshot.channelIds,
    lastEvictionWindowSeq: highest(sources, "lastEvicted", lastCut),
    lastWindowSeq: highest(sources, "lastSeq", since),
    currentWindowSeq,
    agentHasAssociation: true,
    lastChannelActivity: activityTime(highest(sources, "lastActivityMs", 0)),
    lastExpiredWindowSeq: highest(sources, "lastExpired", -1),
    epoch: lineage.epoch,
    cursorReset,
  };
}

export function readView(
  state: TenantState,
  parsed: ParsedMessages,
  agentId: string,
  { channelIds, most }: ViewQuery,
): View & { lastWindowSeq: number } {
  const only = channelIds && new Set(channelIds);
  const grants = state.registry.agents.get(agentId)?.grants.filter(({ channelId }) => only?.has(channelId) ?? true);
  const sources = sourcesOf(state, grants ?? []);
  const { entries, lastCut } = mergeNewest(headsOf(sources, 0), agentId, 0, LIMITS.replyMessages.max, most);
  const held = lastCut < 0 ? entries : pinsUpTo(lastCut, sources, agentId).concat(entries);
  return {
    channels: Array.from(sources, ({ channel, tags }) => ({
      channelId: channel.id,
      channelName: channel.name,
      tags,
      lastEvicted: Math.max(channel.lastEvicted, lastCut),
      lastExpired: channel.lastExpired,
    })),
    messages: parsed.of(held),
    currentWindowSeq: state.ring.currentSeq,
    lastWindowSeq: highest(sources, "lastSeq", 0),
  };
}

function pinsUpTo(seq: number, sources: Source[], agentId: string): Entry[] {
  return sources
    .flatMap(({ channel, tags }) => channel.pins?.filter((pin) => pin.seq <= seq && maySee(pin, agentId, tags)) ?? [])
    .sort((a, b) => a.seq - b.seq);
}

function sourcesOf({ ring }: TenantState, grants: readonly Grant[]): Source[] {
  // The registry retains each channel that it grants.
  return Array.from(grants, ({ channelId, tags }) => ({ channel: ring.channels.get(channelId) as Channel, tags }));
}

function headsOf(sources: Source[], since: number): Head[] {
  const heads: Head[] = [];
  for (const { channel, tags } of sources)
    if (channel.newest && channel.newest.seq > since) heads.push({ entry: channel.newest, tags });
  return heads;
}

function highest(
  sources: Source[],
  field: "lastSeq" | "lastActivityMs" | "lastEvicted" | "lastExpired",
  least: number,
) {
  return sources.reduce((most, { channel }) => Math.max(most, channel[field]), least);
}
