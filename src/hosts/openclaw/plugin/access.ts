import { canonicalId } from "../../../protocol/ids.ts";
import { conversationAt, conversationOfSession, sharedChannelOf } from "./chats.ts";
import { matchesAny } from "./globs.ts";
import type { RunContext } from "./host.ts";
import { blankState, rememberedState, type SessionState } from "./memory.ts";
import type { Plugin } from "./plugin.ts";

const SUBAGENT = /^(agent:[^:]+:)?subagent:/i;
/** `sessions_spawn` can also start sessions of these kinds, and so can a person. */
const MAYBE_SPAWNED = /^agent:[^:]+:(subagent|dashboard|acp):/i;
/** Far beyond OpenClaw's own limit; it ends a walk through records that form a circle. */
const DEEPEST_NESTING = 32;

/** As whom a session reads and posts, and where. */
export interface Access {
  agentId: string;
  /** Undefined for all of the agent's channels. Empty for none. */
  channelIds?: string[];
  isSubagent: boolean;
}

type Place = Pick<RunContext, "agentId" | "sessionKey" | "channel" | "chatId">;

export function agentOfSession(sessionKey: string): string | undefined {
  return /^agent:([^:]+):/.exec(sessionKey)?.[1];
}

/** The one rule behind briefings, tools and sharing: a session gets only what all who hear its answers may know. */
export function accessOf(plugin: Plugin, place: Place): Access {
  const access = inheritedAccess(plugin, place);
  const { askedBy } = stateOf(plugin, place);
  const heardIn = askedBy && inheritedAccess(plugin, { agentId: place.agentId, sessionKey: askedBy }).channelIds;
  const mayAskerKnow = !heardIn || access.channelIds?.every((channelId) => heardIn.includes(channelId));
  return mayAskerKnow ? access : { ...access, channelIds: [] };
}

/** A session that never gets anything is not remembered, so that busy groups push no other out. */
export function stateOf(plugin: Plugin, place: Place): SessionState {
  const isClosed = inheritedAccess(plugin, place).channelIds?.length === 0;
  return isClosed ? blankState() : rememberedState(plugin.memory, place.agentId ?? "", place.sessionKey);
}

function inheritedAccess(plugin: Plugin, { sessionKey = "", channel, chatId, ...place }: Place): Access {
  const { shareChats, skipSessions } = plugin.settings;
  const [origin = "", ...subagents] = lineOf(plugin, sessionKey);
  const isSubagent = subagents.length > 0 || SUBAGENT.test(origin);
  // A sub-agent may run as another agent, whose channels would then reach the one that started it.
  const agentId = canonicalId((isSubagent ? agentOfSession(origin) : undefined) ?? place.agentId ?? "");
  if (agentId === "" || SUBAGENT.test(origin) || subagents.some((key) => matchesAny(skipSessions, key))) {
    return { agentId, isSubagent, channelIds: [] };
  }
  // A run can answer into a group from another session than the group's own, as a scheduled job does.
  const conversation = conversationOfSession(origin) ?? conversationAt(channel, chatId);
  const shared = conversation && sharedChannelOf(conversation, origin, shareChats);
  if (shared) return { agentId, isSubagent, channelIds: [shared] };
  return { agentId, isSubagent, channelIds: matchesAny(skipSessions, origin) ? [] : undefined };
}

/** The session and those that led to it, the earliest first. */
function lineOf({ memory, recordedParentOf }: Plugin, sessionKey: string): string[] {
  const parentOf = (key: string) =>
    memory.parents.get(key) ?? (MAYBE_SPAWNED.test(key) ? recordedParentOf(key) : undefined);
  const line = [sessionKey];
  for (let key = parentOf(sessionKey); key && line.length < DEEPEST_NESTING; key = parentOf(key)) line.unshift(key);
  return line;
}
