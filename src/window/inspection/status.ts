import { tagsOn } from "../../protocol/speaking.ts";
import type { ChannelSummary, Status, TeamStatus, WindowMessage } from "../../protocol/types.ts";
import { isFromPerson } from "../../requests/addressing.ts";
import { isOpen, progressOf, type Request, requestsIn } from "../../requests/requests.ts";
import { groupBy } from "../../requests/steps.ts";
import type { TenantWindow } from "../tenant-window.ts";
import { describeRequests, openingOf, requestsForPeople, stepsOf } from "./request-status.ts";
import { epochOf, findChannel, lastWordsOn, surveyChannels } from "./survey.ts";

const AGENTS_NAMED = 5;

/** Who is there, what is unanswered and what is pinned, in a tenant or on one of its channels. */
export async function statusOf(window: TenantWindow, limit: number, channelId?: string): Promise<Status> {
  const isInScope = (id: string) => id === (channelId ?? id);
  const agents = (await window.agents())
    .filter(({ channelIds }) => channelIds.some(isInScope))
    .sort((a, b) => (b.lastActiveAt ?? 0) - (a.lastActiveAt ?? 0));
  const pins = (await window.pins()).filter((pin) => isInScope(pin.channelId)).reverse();
  const steps = await stepsOf(window, channelId);
  const open = requestsIn(steps).filter((request) => isOpen(request) && isInScope(request.message.channelId));
  const channels =
    channelId === undefined ? await activeTeams(window) : [(await findChannel(window, channelId)) ?? []].flat();
  const lastWords = channelId === undefined ? [] : await lastWordsOn(window, channelId);

  const pinsOn = groupBy(pins, (pin) => pin.channelId);
  const openOn = groupBy(open, ({ message }) => message.channelId);
  const agentsOn = new Map(channels.slice(0, limit).map((channel) => [channel.channelId, [] as string[]]));
  for (const { agentId, channelIds } of agents) for (const id of channelIds) agentsOn.get(id)?.push(agentId);
  const teamOf = async (channel: ChannelSummary): Promise<TeamStatus> => ({
    ...channel,
    agentIds: agentsOn.get(channel.channelId)?.slice(0, AGENTS_NAMED) ?? [],
    unanswered: openOn.get(channel.channelId)?.length ?? 0,
    pins: pinsOn.get(channel.channelId)?.length ?? 0,
    newest: await newestOn(window, channel.channelId),
  });

  return {
    epoch: await epochOf(window),
    teams: await Promise.all(channels.slice(0, limit).map(teamOf)),
    agents: agents.slice(0, limit).map((agent) => ({
      agentId: agent.agentId,
      lastActiveAt: agent.lastActiveAt === undefined ? null : new Date(agent.lastActiveAt).toISOString(),
      channelCount: agent.channelIds.length,
      tags: channelId === undefined ? [] : tagsOn(agent, channelId),
    })),
    senders: lastWords.slice(0, limit).map((message) => ({
      senderId: message.senderId,
      isPerson: isFromPerson(message),
      lastPostAt: message.receivedAt,
    })),
    requests: await describeRequests(window, (await byUrgency(window, open)).slice(0, limit), steps),
    pins: pins.slice(0, limit).map(openingOf),
    totals: { teams: channels.length, agents: agents.length, requests: open.length, pins: pins.length },
  };
}

async function activeTeams(window: TenantWindow): Promise<ChannelSummary[]> {
  const activityOf = ({ lastActivity }: ChannelSummary) => Date.parse(lastActivity ?? "") || 0;
  const teams = (await surveyChannels(window)).filter(({ agentCount }) => agentCount > 0);
  return teams.sort((a, b) => activityOf(b) - activityOf(a));
}

async function newestOn(window: TenantWindow, channelId: string): Promise<WindowMessage | null> {
  const [newest] = await window.channelMessages(channelId, { limit: 1 });
  return newest ? openingOf(newest) : null;
}

/** Those for a person, then the others, then the stale ones. The oldest leads in each. */
async function byUrgency(window: TenantWindow, open: Request[]): Promise<Request[]> {
  const forPeople = await requestsForPeople(window, open);
  const now = Date.now();
  const rankOf = (request: Request) =>
    forPeople.has(request) ? 0 : progressOf(request, undefined, now).isStale ? 2 : 1;
  return open.toSorted((a, b) => rankOf(a) - rankOf(b));
}
