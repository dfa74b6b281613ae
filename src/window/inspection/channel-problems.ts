import { tagsOn } from "../../protocol/speaking.ts";
import type { ChannelReport, ChannelSummary } from "../../protocol/types.ts";
import { channelsOf, listAssociations, summarise } from "../lists.ts";
import { channelOf } from "../retention.ts";
import type { Rounds } from "../rounds.ts";
import type { TenantState } from "../state/state.ts";
import { folded, nearIds } from "./spelling.ts";
import { strayTargetsOn } from "./stray-targets.ts";
import { overChannels, surveyChannels } from "./survey.ts";

const WORST_FIRST: ChannelReport["problem"][] = ["stray_target", "misspelt", "unread", "silent", "expired"];
const MEANINGS_NAMED = 5;
const READERS_NAMED = 5;

interface Scope {
  agentId?: string;
  channelId?: string;
  /** Only an admin learns of targets. */
  isAdmin: boolean;
}

/** Reports on those of the tenant's channels, an agent's, or one, whose messages reach nobody or on which nothing arrives. */
export async function checkChannels(rounds: Rounds, { agentId, channelId, isAdmin }: Scope) {
  const channels = await rounds.read((state) => {
    if (channelId !== undefined) return [summarise(state, channelOf(state, channelId))];
    return agentId === undefined ? surveyChannels(state) : channelsOf(state, agentId);
  });
  const survey = channels.some(isSilent) ? await rounds.read(surveyChannels) : [];
  const [named] = channels;
  if (named?.agentCount === 0 && named.messageCount === 0) return { reports: [asUnknown(named, survey)], checked: 0 };

  const active = bySpelling(survey);
  const reports = await overChannels(rounds, channels, (state, channel): ChannelReport[] => {
    const meant = isSilent(channel) ? (active.get(folded(channel.channelId)) ?? []).slice(0, MEANINGS_NAMED) : [];
    const strayTargets = isAdmin ? strayTargetsOn(state, channel.channelId) : [];
    const problem = problemOf(channel, meant.length > 0, strayTargets.length > 0);
    const readers = problem === "misspelt" ? firstReaders(state, channel.channelId) : [];
    return problem ? [{ ...channel, problem, meant, readers, strayTargets }] : [];
  });
  reports.sort((a, b) => WORST_FIRST.indexOf(a.problem) - WORST_FIRST.indexOf(b.problem));
  return { reports, checked: channels.length };
}

/** The report on an id that no channel has. */
function asUnknown(channel: ChannelSummary, survey: ChannelSummary[]): ChannelReport {
  const spellings = survey.flatMap(({ channelId: id, channelName }) => [
    [id, id] as const,
    [id, channelName ?? id] as const,
  ]);
  return {
    ...channel,
    problem: "unknown",
    meant: nearIds(channel.channelId, spellings),
    readers: [],
    strayTargets: [],
  };
}

function firstReaders(state: TenantState, channelId: string): ChannelReport["readers"] {
  const { items } = listAssociations(state, { channelId, limit: READERS_NAMED });
  return items.map((agent) => ({ agentId: agent.agentId, tags: tagsOn(agent, channelId) }));
}

function problemOf(
  channel: ChannelSummary,
  hasNamesake: boolean,
  hasStrays: boolean,
): ChannelReport["problem"] | undefined {
  if (channel.agentCount === 0) return "unread";
  if (isSilent(channel)) return hasNamesake ? "misspelt" : "silent";
  if (channel.messageCount === 0) return "expired";
  return hasStrays ? "stray_target" : undefined;
}

function isSilent({ lastActivity }: ChannelSummary): boolean {
  return lastActivity === null;
}

/** The ids of the channels that have had messages, by their folded ids and names. */
function bySpelling(channels: ChannelSummary[]): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const { channelId, channelName } of channels.filter((channel) => !isSilent(channel))) {
    for (const spelling of new Set([channelId, channelName ?? channelId].map(folded))) {
      const channelIds = found.get(spelling) ?? [];
      channelIds.push(channelId);
      found.set(spelling, channelIds);
    }
  }
  return found;
}
