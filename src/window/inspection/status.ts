import type { ChannelSummary, RequestStatus, Status, TeamStatus } from "../../protocol/types.ts";
import { ageOf } from "../../requests/order.ts";
import { STALE_MS } from "../../requests/requests.ts";
import { groupBy } from "../../requests/steps.ts";
import { summarise } from "../lists.ts";
import type { Rounds } from "../rounds.ts";
import { type Agent, tagsOf } from "../state/agents.ts";
import type { TenantState } from "../state/state.ts";
import { openingOf, requestsOn } from "./request-status.ts";
import { heldOn, overChannels, surveyChannels } from "./survey.ts";

const AGENTS_NAMED = 5;

/** Who is there, what is unanswered and what is pinned, in a tenant or on one of its channels. */
export async function statusOf(rounds: Rounds, limit: number, channelId?: string): Promise<Status> {
  const channels = await rounds.read((state) => {
    if (channelId === undefined) return surveyChannels(state);
    const channel = state.channels.get(channelId);
    return channel ? [summarise(state, channel)] : [];
  });
  const open = await overChannels(rounds, channels, unansweredOn);
  const openOn = groupBy(open, ({ message }) => message.channelId);
  const activityOf = ({ lastActivity }: ChannelSummary) => Date.parse(lastActivity ?? "") || 0;
  const teams = channels.filter(({ agentCount }) => agentCount > 0 || channelId !== undefined);
  teams.sort((a, b) => activityOf(b) - activityOf(a));

  return rounds.read((state) => {
    const { byId, byChannel } = state.agents.index;
    const { pinsByEnd, pinsByChannel } = state.messages.index;
    const agents = lastActiveFirst(state, (channelId === undefined ? byId : byChannel.of(channelId)).ascending());
    const pins = [...(channelId === undefined ? pinsByEnd : pinsByChannel.of(channelId)).ascending()];
    pins.sort((a, b) => b.windowSeq - a.windowSeq);
    return {
      epoch: state.lineage.epoch,
      teams: teams.slice(0, limit).map((team) => teamOf(state, team, openOn.get(team.channelId)?.length ?? 0)),
      agents: agents.slice(0, limit).map((agent) => ({
        agentId: agent.agentId,
        lastActiveAt: agent.lastActiveAt === 0 ? null : new Date(agent.lastActiveAt).toISOString(),
        channelCount: agent.grants.length,
        tags: channelId === undefined ? [] : [...tagsOf(agent, channelId)],
      })),
      senders: channelId === undefined ? [] : sendersOn(state, channelId).slice(0, limit),
      requests: byUrgency(open, state.now).slice(0, limit),
      pins: pins.slice(0, limit).map((pin) => openingOf(state.parseUncached(pin))),
      totals: { teams: teams.length, agents: agents.length, requests: open.length, pins: pins.length },
    };
  });
}

function unansweredOn(state: TenantState, { channelId }: ChannelSummary): RequestStatus[] {
  return requestsOn(state, channelId).filter(({ closedBy, message }) => !closedBy && message.channelId === channelId);
}

function teamOf(state: TenantState, channel: ChannelSummary, unanswered: number): TeamStatus {
  const { byChannel, pinsByChannel } = state.messages.index;
  const readers = lastActiveFirst(state, state.agents.index.byChannel.of(channel.channelId).ascending());
  const newest = byChannel.of(channel.channelId).last;
  return {
    ...channel,
    agentIds: readers.slice(0, AGENTS_NAMED).map(({ agentId }) => agentId),
    unanswered,
    pins: pinsByChannel.of(channel.channelId).size,
    newest: newest ? openingOf(state.parseUncached(newest)) : null,
  };
}

function lastActiveFirst({ activities }: TenantState, agents: Iterable<Agent>) {
  const dated = [...agents].map((each) => ({ ...each, lastActiveAt: activities.get(each.agentId)?.lastActiveAt ?? 0 }));
  return dated.sort((a, b) => b.lastActiveAt - a.lastActiveAt);
}

/** The one who wrote last comes first. */
function sendersOn(state: TenantState, channelId: string): Status["senders"] {
  const senders = new Map<string, Status["senders"][number]>();
  for (const held of heldOn(state, channelId)) {
    const { senderId, at } = held;
    if (senders.has(senderId)) continue;
    senders.set(senderId, { senderId, isPerson: state.isFromPerson(held), lastPostAt: new Date(at).toISOString() });
  }
  return [...senders.values()];
}

/** Those for a person, then the others, then the stale ones. The oldest leads in each. */
function byUrgency(open: RequestStatus[], now: number): RequestStatus[] {
  const rankOf = ({ isForPerson, message }: RequestStatus) =>
    isForPerson ? 0 : ageOf(message, now) < STALE_MS ? 1 : 2;
  return open
    .map((request) => ({ request, rank: rankOf(request) }))
    .sort((a, b) => a.rank - b.rank || a.request.message.windowSeq - b.request.message.windowSeq)
    .map(({ request }) => request);
}
