import type { ChannelClient } from "../../client/client.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { ContextWindow } from "../../protocol/types.ts";
import { type Finding, fault, ok, warning } from "../../terminal/finding.ts";
import { counted, shellWord } from "../../terminal/output.ts";
import { withinRateLimit } from "../../terminal/rate-limit.ts";

const CANDIDATES_SHOWN = 5;
const CHECK_WEBHOOK = "check that the id is the channel's, and that Qhorus's webhook posts to /messages in this tenant";

export async function* checkAgent(client: ChannelClient, agentId: string): AsyncGenerator<Finding> {
  const association = await withinRateLimit(() => client.getAssociation(agentId));
  if (!association) return yield unassociated(agentId, await nearMiss(client, agentId));
  const { channelIds } = association;
  yield ok("agent", `${agentId} reads ${counted(channelIds.length, "channel")}`);

  const { silent, meantBy } = await surveyChannels(client);
  const unused = channelIds.filter((id) => silent.has(id));
  const isAllSilent = unused.length === channelIds.length;
  for (const id of unused) {
    const meant = meantBy(id);
    // One quiet channel among busy ones is normal, such as a case's oversight channel.
    if (!meant) yield (isAllSilent ? fault : warning)("channels", `${id} has never had a message`, CHECK_WEBHOOK);
    else yield mistakenChannel(id, meant, agentId, association.tagsByChannel[id]);
  }
  if (unused.length === 0) yield ok("channels", "each has had a message");
}

export async function* checkAllAgents(client: ChannelClient, total: number): AsyncGenerator<Finding> {
  if (total === 0) return yield warning("agent", "no agent is associated", "ccw associate AGENT CHANNEL...");
  yield ok("agent", `${counted(total, "agent")} associated; name one to check it`);
  const { silent, meantBy } = await surveyChannels(client);
  let unexplained = 0;
  for (const id of silent) {
    const meant = meantBy(id);
    if (meant) yield mistakenChannel(id, meant, "AGENT");
    else unexplained++;
  }
  if (unexplained > 0)
    yield warning("channels", `${counted(unexplained, "channel")} never had a message`, CHECK_WEBHOOK);
  if (silent.size === 0) yield ok("channels", "each has had a message");
}

/** All that a reader's token can learn. */
export function* checkAgentByWindow(agentId: string, window: ContextWindow): Generator<Finding> {
  if (!window.agentHasAssociation) return yield unassociated(agentId);
  yield ok("agent", `${agentId} is associated`);
  if (Date.parse(window.lastChannelActivity) > 0)
    yield ok("channels", `the last message came at ${window.lastChannelActivity}`);
  else yield fault("channels", `the channels of ${agentId} have never had a message`, CHECK_WEBHOOK);
}

function unassociated(agentId: string, similar?: string): Finding {
  const associate = `ccw associate ${shellWord(agentId)} CHANNEL...`;
  if (similar === undefined) {
    return fault(
      "agent",
      `${agentId} is not associated (a service with no data folder or Valkey forgets at a restart)`,
      associate,
    );
  }
  const detail = `${agentId} is not associated, but ${similar} is, and ids are case-sensitive`;
  return fault("agent", detail, `use the spelling that its host has; if that is this one: ${associate}`);
}

function mistakenChannel(given: string, candidates: string[], agentId: string, tags?: string[]): Finding {
  const [meant = "", ...others] = candidates;
  if (others.length > 0) {
    // A ready command could open another case's channel to the agent.
    const some = candidates.slice(0, CANDIDATES_SHOWN).join(", ");
    const detail = `${given} has never had a message: it could mean ${candidates.length} channels, such as ${some}`;
    return fault("channels", detail, "associate the right one by its id, and dissociate this one");
  }
  const isOtherCase = meant.toLowerCase() === given.toLowerCase();
  const relation = isOtherCase ? "differs only in case from" : "is the name, not the id, of";
  const tagFlags = (Array.isArray(tags) ? tags : []).flatMap((tag) => ["--tag", tag]);
  const commands = [
    ["associate", agentId, meant, ...tagFlags],
    ["dissociate", agentId, given],
  ];
  const fix = commands.map((words) => `ccw ${words.map(shellWord).join(" ")}`).join(" && ");
  return fault("channels", `${given} has never had a message: it ${relation} the channel ${meant}`, fix);
}

async function nearMiss(client: ChannelClient, agentId: string): Promise<string | undefined> {
  for await (const page of pages((query) => client.listAssociations({ ...query, search: agentId }))) {
    const found = page.associations.find((other) => other.agentId.toLowerCase() === agentId.toLowerCase());
    if (found) return found.agentId;
  }
  return undefined;
}

/** One pass over the list, where a search for each of an agent's channels would make the service do up to 1,000. */
async function surveyChannels(client: ChannelClient) {
  const silent = new Set<string>();
  const activeBySpelling = new Map<string, string[]>();
  for await (const page of pages((query) => client.listChannels(query))) {
    for (const { channelId, channelName, lastActivity } of page.channels) {
      if (lastActivity === null) {
        silent.add(channelId);
        continue;
      }
      for (const spelling of new Set([channelId, channelName ?? channelId].map(folded))) {
        const ids = activeBySpelling.get(spelling) ?? [];
        ids.push(channelId);
        activeBySpelling.set(spelling, ids);
      }
    }
  }
  return { silent, meantBy: (id: string) => activeBySpelling.get(folded(id)) };
}

function folded(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

async function* pages<Page extends { next: string | null }>(
  list: (query: { limit: number; after?: string }) => Promise<Page>,
): AsyncGenerator<Page> {
  let after: string | undefined;
  do {
    const page = await withinRateLimit(() => list({ limit: LIMITS.pageItems.max, after }));
    yield page;
    after = page.next ?? undefined;
  } while (after !== undefined);
}
