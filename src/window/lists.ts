// What a provisioner or an owner can list.
import type { AgentGrants, ChannelSummary } from "../protocol/types.ts";
import { describeGrants } from "./grants.ts";
import { channelOf } from "./retention.ts";
import { type Channel, countGrants } from "./state/agents.ts";
import type { TenantState } from "./state/state.ts";

/** A page of associations ends early past this many grants, which keeps its reply to a few megabytes. */
const GRANTS_PER_PAGE = 10_000;

export interface ListQuery {
  /** Part of an id or a channel's name, in any case. */
  search?: string;
  after?: string;
  limit: number;
}

export interface AgentListQuery extends ListQuery {
  /** Lists, and counts, only this channel's readers. */
  channelId?: string;
}

/** Ordered by id. */
export interface Page<Item> {
  items: Item[];
  next: string | null;
  total: number;
  epoch: string;
}

export function listAssociations(state: TenantState, query: AgentListQuery): Page<AgentGrants> {
  const { byId, byChannel } = state.agents.index;
  const agents = query.channelId === undefined ? byId : byChannel.of(query.channelId);
  const { rows, next } = takePage(
    agents.ascending({ agentId: query.after ?? "" }),
    query,
    ({ agentId }) => [agentId],
    ({ grants }) => countGrants(grants),
  );
  return { items: rows.map(describeGrants), next, total: agents.size, epoch: state.lineage.epoch };
}

export function listChannels(state: TenantState, query: ListQuery): Page<ChannelSummary> {
  const channels = state.channels.index.byId;
  const { rows, next } = takePage(channels.ascending({ id: query.after ?? "" }), query, ({ id, name }) => [id, name]);
  const items = rows.map((channel) => summarise(state, channel));
  return { items, next, total: channels.size, epoch: state.lineage.epoch };
}

/** In the order granted. */
export function channelsOf(state: TenantState, agentId: string): ChannelSummary[] {
  return state.agents.get(agentId)?.grants.map(({ channelId }) => summarise(state, channelOf(state, channelId))) ?? [];
}

export function summarise({ messages, agents, rules }: TenantState, channel: Channel): ChannelSummary {
  return {
    channelId: channel.id,
    channelName: channel.name,
    messageCount: messages.index.byChannel.of(channel.id).size,
    capacity: rules.channelCapacity,
    lastActivity: channel.lastSeq === 0 ? null : new Date(channel.lastActivityMs).toISOString(),
    lastEvictionWindowSeq: channel.lastEvicted,
    lastExpiredWindowSeq: channel.lastExpired,
    agentCount: agents.index.byChannel.of(channel.id).size,
  };
}

function takePage<Row>(
  candidates: Iterable<Row>,
  { search = "", limit }: ListQuery,
  namesOf: (row: Row) => [id: string, name?: string | null],
  grantsIn = (_row: Row) => 0,
): { rows: Row[]; next: string | null } {
  const needle = search.trim().normalize("NFC").toLowerCase();
  const rows: Row[] = [];
  let grants = 0;
  for (const row of candidates) {
    if (!namesOf(row).some((name) => name?.toLowerCase().includes(needle))) continue;
    const last = rows.at(-1);
    if (last && (rows.length === limit || grants >= GRANTS_PER_PAGE)) return { rows, next: namesOf(last)[0] };
    rows.push(row);
    grants += grantsIn(row);
  }
  return { rows, next: null };
}
