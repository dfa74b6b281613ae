import { tagsOn } from "../../protocol/speaking.ts";
import type { ChannelReport, ChannelSummary, WindowMessage } from "../../protocol/types.ts";
import type { TenantWindow } from "../tenant-window.ts";
import { folded, nearIds } from "./spelling.ts";
import { strayTargetsOf } from "./stray-targets.ts";
import { findChannel, peekAt, surveyChannels } from "./survey.ts";

const WORST_FIRST: ChannelReport["problem"][] = ["stray_target", "misspelt", "unread", "silent", "expired"];
const MEANINGS_NAMED = 5;
const READERS_NAMED = 5;

interface Checkup {
  channels: ChannelSummary[];
  /** Those whose targets are to be checked, newest first. */
  messages: AsyncIterable<readonly WindowMessage[]> | Iterable<readonly WindowMessage[]>;
  /** All of the tenant's channels, if the caller has them already. */
  survey?: ChannelSummary[];
}

interface Scope {
  agentId?: string;
  channelId?: string;
  /** Only an admin learns of targets. */
  isAdmin: boolean;
}

/** Checks one channel, an agent's, or the tenant's. */
export async function checkChannels(window: TenantWindow, { agentId, channelId, isAdmin }: Scope) {
  async function check(channels: ChannelSummary[], survey?: ChannelSummary[]) {
    const withReaders = channels.filter(({ agentCount }) => agentCount > 0);
    const messages = isAdmin ? peekAt(window, withReaders, { onlyTargeted: true }) : [];
    return { reports: await findProblems(window, { channels, messages, survey }), checked: channels.length };
  }
  if (channelId !== undefined) {
    const channel = await findChannel(window, channelId);
    return channel
      ? check([channel])
      : { reports: [unknownChannel(channelId, await surveyChannels(window))], checked: 0 };
  }
  if (agentId !== undefined) return check(await window.channelsOf(agentId));
  const survey = await surveyChannels(window);
  return check(survey, survey);
}

/** Reports on the channels whose messages reach nobody, or on which nothing arrives. */
export async function findProblems(
  window: TenantWindow,
  { channels, messages, survey }: Checkup,
): Promise<ChannelReport[]> {
  const strays = new Map<string, ChannelReport["strayTargets"]>();
  for await (const some of messages) {
    for await (const [channelId, targets] of strayTargetsOf(window, some)) strays.set(channelId, targets);
  }
  const active = bySpelling(channels.some(isSilent) ? (survey ?? (await surveyChannels(window))) : []);
  const reports: ChannelReport[] = [];
  for (const channel of channels) {
    const { channelId } = channel;
    const meant = isSilent(channel) ? (active.get(folded(channelId)) ?? []).slice(0, MEANINGS_NAMED) : [];
    const strayTargets = strays.get(channelId) ?? [];
    const problem = problemOf(channel, meant.length > 0, strayTargets.length > 0);
    const readers = problem === "misspelt" ? await firstReaders(window, channelId) : [];
    if (problem) reports.push({ ...channel, problem, meant, readers, strayTargets });
  }
  return reports.sort((a, b) => WORST_FIRST.indexOf(a.problem) - WORST_FIRST.indexOf(b.problem));
}

/** The report on an id that no channel has. */
function unknownChannel(channelId: string, survey: ChannelSummary[]): ChannelReport {
  const spellings = survey.flatMap(({ channelId: id, channelName }) => [
    [id, id] as const,
    [id, channelName ?? id] as const,
  ]);
  return {
    channelId,
    channelName: null,
    messageCount: 0,
    capacity: survey[0]?.capacity ?? 0,
    lastActivity: null,
    lastEvictionWindowSeq: -1,
    lastExpiredWindowSeq: -1,
    agentCount: 0,
    problem: "unknown",
    meant: nearIds(channelId, spellings),
    readers: [],
    strayTargets: [],
  };
}

async function firstReaders(window: TenantWindow, channelId: string): Promise<ChannelReport["readers"]> {
  const { items } = await window.listAssociations({ channelId, limit: READERS_NAMED });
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
