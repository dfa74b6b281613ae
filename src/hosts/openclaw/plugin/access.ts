// The one rule behind briefings, tools, sharing and waking: a run gets only what all who hear its answer may know.
import { canonicalId } from "../../../protocol/ids.ts";
import { chatAt, groupOfSession, isChatApp, sharedChannelOf, withoutOpenThread } from "./chats.ts";
import { matchesAny } from "./globs.ts";
import { agentOfSession, type RunContext, type SessionRecord } from "./host.ts";
import { stateOf } from "./memory.ts";
import type { Plugin } from "./plugin.ts";
import { isTrusted } from "./trust.ts";

const SUBAGENT = /^(agent:[^:]+:)?subagent:/i;
/** `sessions_spawn` can also start sessions of these kinds, and so can a person. */
const MAYBE_SPAWNED = /^agent:[^:]+:(subagent|dashboard|acp):/i;
const JOB = /^agent:[^:]+:cron:([^:]+)/;
/** Far beyond OpenClaw's own limit; it ends a walk through records that form a circle. */
const DEEPEST_NESTING = 32;

/** Where a run is, and where its answer goes. */
export type Place = Pick<RunContext, "agentId" | "sessionKey" | "channel" | "accountId" | "chatId" | "senderId">;

/** Undefined for all of the agent's channels. Empty for none. */
type Channels = string[] | undefined;

interface Hearing {
  channelIds: Channels;
  /** The person or chat whose lack of trust closed the run. */
  refused?: string;
}

/** As whom a run reads and posts, and where. */
export interface Access extends Hearing {
  agentId: string;
  /** The session that it works for: its own, unless it is a sub-agent. */
  origin: string;
  isSubagent: boolean;
}

export const isClosed = ({ channelIds }: Hearing) => channelIds?.length === 0;

export function accessOf(plugin: Plugin, place: Place, depth = 0): Access {
  const { sessionKey = "" } = place;
  const starter = starterOf(plugin, place, depth);
  // A sub-agent may run as another agent, whose channels would then reach the one that started it.
  const agentId = starter?.agentId ?? canonicalId(place.agentId ?? "");
  const origin = starter?.origin ?? sessionKey;
  const isSubagent = starter !== undefined || SUBAGENT.test(sessionKey);
  const { channelIds, refused } = hearingOf(plugin, place, { agentId, sessionKey: origin });
  const isUnplaced = agentId === "" || (isSubagent && !starter) || stateOf(plugin.memory, place).run?.isOverheard;
  // A shared chat is opened by name, which outranks a pattern.
  const isSkipped = (isSubagent || !channelIds) && matchesAny(plugin.settings.skipSessions, sessionKey);
  const allowed = isUnplaced || isSkipped ? [] : common(channelIds, starter?.channelIds);
  return { agentId, origin, isSubagent, refused, channelIds: allowed };
}

/** The session's next run may be for someone else, so a sub-agent keeps what its starter has now. */
export function noteSpawn(plugin: Plugin, childKey: string, parentKey: string): void {
  const child = { agentId: agentOfSession(childKey), sessionKey: childKey };
  stateOf(plugin.memory, child).inherited = latestAccessOf(plugin, parentKey, child.agentId);
}

/** Whether the answer also goes where the run's place does not show: to another session, or to a webhook. */
export async function isOverheard(plugin: Plugin, run: RunContext): Promise<boolean> {
  const jobId = JOB.exec(run.sessionKey ?? "")?.[1];
  const jobs = jobId ? await plugin.memory.scheduler?.()?.list({ includeDisabled: true }) : undefined;
  const { mode, completionDestination } = jobs?.find(({ id }) => id === jobId)?.delivery ?? {};
  if (mode === "webhook" || completionDestination) return true;

  const { sourceTool, sourceSessionKey = "" } = run.inputProvenance ?? {};
  if (sourceTool !== "sessions_send") return false;
  // The asker gets the answer, and OpenClaw then announces the outcome in the chat that wrote to this session last.
  const hearers = [latestAccessOf(plugin, sourceSessionKey), hearingOf(plugin, lastPlaceOf(plugin, run), run)];
  const own = hearingOf(plugin, run, run).channelIds;
  return hearers.some(({ channelIds }) => channelIds && !own?.every((id) => channelIds.includes(id)));
}

/** The session with the chat that wrote to it last, to which OpenClaw sends what has no other address. */
export function lastPlaceOf(plugin: Plugin, { agentId, sessionKey }: Place): Place {
  const { channel, to, accountId } = recordOf(plugin, { agentId, sessionKey })?.delivery?.context ?? {};
  return { agentId, sessionKey, channel, accountId, chatId: to };
}

function latestAccessOf(plugin: Plugin, sessionKey: string, likelyAgentId?: string, depth = 0): Access {
  const session = { agentId: agentOfSession(sessionKey) ?? likelyAgentId, sessionKey };
  return accessOf(plugin, stateOf(plugin.memory, session).run?.place ?? lastPlaceOf(plugin, session), depth);
}

function starterOf(plugin: Plugin, place: Place, depth: number): Access | undefined {
  const { inherited } = stateOf(plugin.memory, place);
  if (inherited || !MAYBE_SPAWNED.test(place.sessionKey ?? "") || depth > DEEPEST_NESTING) return inherited;
  const parentKey = recordOf(plugin, place)?.spawnedBy;
  return parentKey ? latestAccessOf(plugin, parentKey, place.agentId, depth + 1) : undefined;
}

/** A group's session is that group's, whoever writes in it. Any other goes by the chat that the run answers in. */
function hearingOf(plugin: Plugin, place: Place, origin: Place): Hearing {
  const { channel, chatId, accountId, senderId } = place;
  const { trusted, shareChats, skipSessions } = plugin.settings;
  const originKey = origin.sessionKey ?? "";
  const addressed = isChatApp(channel) && chatId && chatId !== channel ? chatAt(channel, chatId) : undefined;
  const chat = groupOfSession(place.sessionKey ?? "") ?? groupOfSession(originKey) ?? addressed;
  if (!chat) return { channelIds: staysAtHome(place, originKey) ? undefined : [] };

  const person = personIn(chat, recordOf(plugin, origin), senderId);
  const mayHearAll = [chat, person].some((id) => id && isTrusted(plugin.hostConfig(), trusted, id, accountId));
  const shared = sharedChannelOf(chat, originKey, shareChats);
  if (mayHearAll && !(shared && matchesAny(skipSessions, originKey))) return { channelIds: undefined };
  return shared ? { channelIds: [shared] } : { channelIds: [], refused: person ?? withoutOpenThread(chat) };
}

/** Whether a run that names no chat surely reaches none. */
function staysAtHome({ channel, chatId, senderId }: Place, originKey: string): boolean {
  if (channel === "webchat") return true;
  // A job's address is settled before it runs, so one that has only an app delivers nothing.
  return !senderId && (isChatApp(channel) ? JOB.test(originKey) : !isChatApp(chatId));
}

/** Slack and others give a private chat an id of its own. The session's record says whose it is. */
function personIn(chat: string, record: SessionRecord | undefined, senderId: string | undefined): string | undefined {
  const { context: { channel: app } = {}, origin } = record?.delivery ?? {};
  if (!app || origin?.chatType !== "direct") return undefined;
  const isThisChat = [origin.to, origin.nativeChannelId].some((id) => id && chatAt(app, id) === chat);
  const person = senderId ?? origin.nativeDirectUserId ?? origin.from;
  return isThisChat && person ? chatAt(app, person) : undefined;
}

function recordOf({ runtime }: Plugin, { agentId, sessionKey }: Place): SessionRecord | undefined {
  return sessionKey ? runtime.agent?.session?.getSessionEntry?.({ agentId, sessionKey }) : undefined;
}

function common(a: Channels, b: Channels): Channels {
  return a && b ? a.filter((channelId) => b.includes(channelId)) : (a ?? b);
}
