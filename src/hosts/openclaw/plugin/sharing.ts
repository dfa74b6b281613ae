import { randomUUID } from "node:crypto";
import pRetry from "p-retry";
import { isTransient } from "../../../client/errors.ts";
import { isChatChannel } from "../../../protocol/speaking.ts";
import type { PostRequest } from "../../../protocol/types.ts";
import { digest } from "../../../turn/digest.ts";
import { accessOf } from "./access.ts";
import { chatAt, isChatApp, sharedChannelOf } from "./chats.ts";
import { isFailure } from "./history.ts";
import { agentOfSession, type OutputEvent, type RunContext, type SentContext, type SentEvent } from "./host.ts";
import { stateOf } from "./memory.ts";
import { type Plugin, reasonOf } from "./plugin.ts";
import { replyChannelOf } from "./settings.ts";

/** The pauses add up to 3.75 s, which outlasts a restart of the service. */
const RETRIES = { retries: 4, minTimeout: 250 };
/** The words by which a model tells OpenClaw that it has nothing to say, bare or as `{"action": …}`. */
const SILENCE = /^[\p{P}\s`]*(action\W+)?(NO_REPLY|HEARTBEAT_OK|ANNOUNCE_SKIP|REPLY_SKIP)[\p{P}\s`]*$/iu;
const PERSONAL_SESSION = /:direct:|:incognito-/;

/** `shareChats`: what a group's members were just sent, by whichever session. */
export function shareChatMessage(plugin: Plugin, sent: SentEvent, context: SentContext): void {
  const { channelId: app, conversationId = sent.to, sessionKey = "" } = context;
  const chat = app && conversationId && chatAt(app, conversationId);
  const channelId = chat && sharedChannelOf(chat, sessionKey, plugin.settings.shareChats);
  if (!channelId || !sent.success || !sent.content?.trim()) return;
  const agentId = agentOfSession(sessionKey);
  const messageId = digest(sessionKey, sent.messageId ?? randomUUID());
  if (agentId) void share(plugin, agentId, { channelId, content: sent.content, messageId });
  else plugin.logger.warn(`gave up sharing a message on ${channelId}: OpenClaw named no agent for it`);
}

/** `shareReplies`: the answer that ends a run. */
export function shareReply(plugin: Plugin, output: OutputEvent, run: RunContext): void {
  const { agentId = "", runId = output.runId ?? randomUUID() } = run;
  const channelId = replyChannelOf(plugin.settings, agentId);
  const text = channelId && finalAnswer(output);
  if (!text || !isForColleagues(plugin, run)) return;
  if (isChatChannel(channelId.trim())) {
    plugin.logger.error(`shareReplies must not name ${channelId}: a group would learn what is said in private`);
    return;
  }

  const state = stateOf(plugin.memory, run);
  const draft = state.sharedReply?.runId === runId ? state.sharedReply : undefined;
  if (draft?.text === text) return;
  // OpenClaw may send the model back to revise an answer, and gives no sign of that beforehand.
  const post = (replaces?: number) =>
    share(plugin, agentId, { channelId, content: text, messageId: digest(agentId, runId), replaces });
  state.sharedReply = { runId, text, windowSeq: draft ? draft.windowSeq.then(post) : post() };
}

function finalAnswer({ assistantTexts = [], lastAssistant }: OutputEvent): string | undefined {
  if (isFailure(lastAssistant) || lastAssistant?.stopReason === "toolUse") return undefined;
  const text = assistantTexts.at(-1)?.trim() ?? "";
  return SILENCE.test(text) ? undefined : text;
}

function isForColleagues(plugin: Plugin, run: RunContext): boolean {
  const { trigger, channel, sessionKey = "" } = run;
  // A memory run is OpenClaw's own, before a compaction.
  if (trigger === "heartbeat" || trigger === "memory" || PERSONAL_SESSION.test(sessionKey)) return false;
  if (isChatApp(channel)) return false;
  const { channelIds, isSubagent } = accessOf(plugin, run);
  return channelIds === undefined && !isSubagent;
}

/** Never rejects. The `messageId` keeps a retry from posting twice. */
async function share({ client, logger }: Plugin, agentId: string, post: PostRequest): Promise<number | undefined> {
  try {
    const options = { ...RETRIES, shouldRetry: ({ error }: { error: Error }) => isTransient(error) };
    return (await pRetry(() => client.post(agentId, post), options)).windowSeq;
  } catch (error) {
    logger.warn(`gave up sharing a message of ${agentId} on ${post.channelId}: ${reasonOf(error)}`);
    return undefined;
  }
}
