import type { ChannelClient } from "../../client/client.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { isChatChannel, mayPost, tagsOn } from "../../protocol/speaking.ts";
import type { AgentGrants, ChannelReport } from "../../protocol/types.ts";
import { type Finding, fault, ok, warning } from "../../terminal/finding.ts";
import { counted, shellWord } from "../../terminal/output.ts";

export const CHECK_SENDERS = "check that senders, or Qhorus's webhook, post to this very id in this tenant";

/** Puts into words what the service finds wrong with one agent's channels, or with all. */
export async function* checkChannels(client: ChannelClient, agent?: AgentGrants): AsyncGenerator<Finding> {
  const list = await client.listProblems({ agentId: agent?.agentId, limit: LIMITS.pageItems.max });
  const having = (problem: ChannelReport["problem"]) => list.channels.filter((report) => report.problem === problem);

  for (const report of list.channels) {
    for (const stray of report.strayTargets) yield strayTarget(report.channelId, stray, agent?.agentId);
  }
  for (const report of having("misspelt")) yield mistakenChannel(report, agent);
  const unread = having("unread");
  if (unread.length > 0) {
    yield warning("channels", `messages have no reader on ${firstIds(unread)}`, "ccw associate AGENT CHANNEL...");
  }
  // Where the agents themselves speak, silence is how every team begins.
  const awaited = having("silent").filter(({ channelId: id }) => isChatChannel(id) || mayPost(agent, id));
  const silent = having("silent").filter((report) => !awaited.includes(report));
  if (awaited.length > 0) yield ok("channels", `nothing was posted yet on ${firstIds(awaited)}`);
  if (silent.length > 0) {
    // One quiet channel among busy ones is normal, such as a case's oversight channel.
    const finding = silent.length === agent?.channelIds.length ? fault : warning;
    yield finding("channels", `no message has come for the readers of ${firstIds(silent)}`, CHECK_SENDERS);
  }
  const expired = having("expired");
  if (expired.length > 0) yield ok("channels", `no message is held any more on ${firstIds(expired)}`);
  const unlisted = list.total - list.channels.length;
  if (unlisted > 0) yield warning("channels", `${counted(unlisted, "more channel")} with a problem`, "name an agent");
  if (list.total === 0) yield ok("channels", "each has readers, and has had a message");
}

function strayTarget(channelId: string, stray: ChannelReport["strayTargets"][number], agentId?: string): Finding {
  const { target, count, windowSeq, nearReader } = stray;
  const held = `${counted(count, "message")}, the newest #${windowSeq}`;
  const detail = `no reader of ${channelId} matches the target ${target} (${held})`;
  const grant = command("associate", nearReader?.agentId ?? "AGENT", channelId, "--tag", target);
  const give = target.startsWith("instance:") ? "make that the agent's name on this channel" : "let an agent read it";
  // Without a near miss it may well be meant for a person, or for an agent that reads Qhorus itself.
  if (!nearReader) return warning("targets", detail, `if it is meant for an agent here, ${give}: ${grant}`);
  const finding = agentId === undefined || agentId === nearReader.agentId ? fault : warning;
  const fix = `have the sender write ${nearReader.spelling}, or ${give}: ${grant}`;
  return finding("targets", `${detail}; ${nearReader.agentId} reads ${nearReader.spelling}`, fix);
}

function mistakenChannel({ channelId: given, meant: candidates }: ChannelReport, agent?: AgentGrants): Finding {
  const [meant = "", ...others] = candidates;
  if (others.length > 0) {
    // A ready command could open another case's channel to the agent.
    const detail = `${given} has no messages: it could mean several channels, such as ${candidates.join(", ")}`;
    return fault("channels", detail, "associate the right one by its id, and dissociate this one");
  }
  const isOtherCase = meant.toLowerCase() === given.toLowerCase();
  const relation = isOtherCase ? "differs only in case from" : "is the name, not the id, of";
  const agentId = agent?.agentId ?? "AGENT";
  const tagFlags = tagsOn(agent, given).flatMap((tag) => ["--tag", tag]);
  const fix = `${command("associate", agentId, meant, ...tagFlags)} && ${command("dissociate", agentId, given)}`;
  return fault("channels", `${given} has no messages: it ${relation} the channel ${meant}`, fix);
}

function command(...words: string[]): string {
  return `ccw ${words.map(shellWord).join(" ")}`;
}

function firstIds(reports: ChannelReport[]): string {
  const named = reports.slice(0, 5).map(({ channelId }) => channelId);
  return named.join(", ") + (reports.length > named.length ? ` and ${reports.length - named.length} more` : "");
}
