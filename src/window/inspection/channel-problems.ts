import type { ChannelReport, ChannelSummary, WindowMessage } from "../../protocol/types.ts";
import type { TenantWindow } from "../tenant-window.ts";
import { folded } from "./spelling.ts";
import { strayTargetsOf } from "./stray-targets.ts";
import { surveyChannels } from "./survey.ts";

const WORST_FIRST: ChannelReport["problem"][] = ["stray_target", "misspelt", "unread", "silent"];
const MEANINGS_NAMED = 5;

interface Checkup {
  channels: ChannelSummary[];
  /** Those whose targets are to be checked, newest first. */
  messages: AsyncIterable<readonly WindowMessage[]> | Iterable<readonly WindowMessage[]>;
  /** All of the tenant's channels, if the caller has them already. */
  survey?: ChannelSummary[];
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
  const reports = channels.flatMap((channel) => {
    const meant = isSilent(channel) ? (active.get(folded(channel.channelId)) ?? []) : [];
    const strayTargets = strays.get(channel.channelId) ?? [];
    const problem = problemOf(channel, meant.length > 0, strayTargets.length > 0);
    return problem ? { ...channel, problem, meant: meant.slice(0, MEANINGS_NAMED), strayTargets } : [];
  });
  return reports.sort((a, b) => WORST_FIRST.indexOf(a.problem) - WORST_FIRST.indexOf(b.problem));
}

function problemOf(
  channel: ChannelSummary,
  hasNamesake: boolean,
  hasStrays: boolean,
): ChannelReport["problem"] | undefined {
  if (channel.agentCount === 0) return "unread";
  if (isSilent(channel)) return hasNamesake ? "misspelt" : "silent";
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
