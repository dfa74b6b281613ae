// With `wake: true`, each of the gateway's agents waits at the service for a reason to run.
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../../protocol/limits.ts";
import type { Wake } from "../../../protocol/types.ts";
import { digest } from "../../../turn/digest.ts";
import { accessOf, lastPlaceOf, type Place } from "./access.ts";
import { chatAt, isChatApp } from "./chats.ts";
import { matchesAny } from "./globs.ts";
import { agentIdsOf, type Runner } from "./host.ts";
import { stateOf } from "./memory.ts";
import { type Plugin, reasonOf } from "./plugin.ts";

/** Below the limit that proxies commonly put on a silent request. */
const WAIT_MS = 25_000;
/** Between two calls that brought nothing. The service answers at once for an agent without channels. */
const PAUSE_MS = 3000;
/** After a failed run, since each further try uses up one of the hour's wakes. */
const PAUSE_AFTER_FAILURE_MS = 60_000;
/** OpenClaw reports a run that it has forgotten as one that is still going. */
const LONGEST_RUN_MS = 3_600_000;
const REQUESTS = ["QUERY", "COMMAND", "PROPOSE", "HANDOFF"];

const pause = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal, ref: false }).catch(() => {});

/** Listens until `signal` aborts. */
export function startWaking(plugin: Plugin, signal: AbortSignal): void {
  const runner = plugin.runtime.subagent;
  if (plugin.settings.local) plugin.logger.error("wake does not work with local, so no agent is woken");
  else if (runner) void listenForAll(plugin, runner, signal);
}

/** OpenClaw takes on a new agent without telling its plugins, so the list is read again and again. */
async function listenForAll(plugin: Plugin, runner: Runner, signal: AbortSignal): Promise<void> {
  const listening = new Set<string>();
  while (!signal.aborted) {
    for (const agentId of agentIdsOf(plugin.hostConfig())) {
      if (listening.has(agentId)) continue;
      listening.add(agentId);
      void listen(plugin, runner, agentId, signal).finally(() => listening.delete(agentId));
    }
    await pause(PAUSE_MS, signal);
  }
}

async function listen(plugin: Plugin, runner: Runner, agentId: string, signal: AbortSignal): Promise<void> {
  let loggedFault: string | undefined;
  while (!signal.aborted && agentIdsOf(plugin.hostConfig()).includes(agentId)) {
    const notTooSoon = pause(PAUSE_MS, signal);
    try {
      // That run's briefing has all that is waiting, so asking meanwhile would start a run for each request.
      if (await hasWokenRunFailed(plugin, runner, agentId, signal)) await pause(PAUSE_AFTER_FAILURE_MS, signal);
      const wake = await plugin.client.wake(agentId, { session: `agent:${agentId}:ccw`, waitMs: WAIT_MS, signal });
      if (wake) await startRun(plugin, runner, agentId, wake);
      else await notTooSoon;
      loggedFault = undefined;
    } catch (error) {
      if (signal.aborted) return;
      if (reasonOf(error) !== loggedFault) plugin.logger.warn(`cannot wake ${agentId}: ${reasonOf(error)}`);
      loggedFault = reasonOf(error);
      await notTooSoon;
    }
  }
}

async function startRun(plugin: Plugin, runner: Runner, agentId: string, wake: Wake): Promise<void> {
  const asker = await askerOf(plugin, agentId, wake).catch(() => undefined);
  const { sessionKey, deliver } = (asker && returnTo(plugin, asker)) ?? channelSession(agentId, wake.channelId);
  if (matchesAny(plugin.settings.skipSessions, sessionKey)) throw new Error(`skipSessions covers ${sessionKey}`);
  const { runId } = await runner.run({ sessionKey, message: wake.text, deliver });
  plugin.memory.wokenRuns.set(agentId, { runId, sessionKey, startedAt: Date.now() });
  plugin.logger.info?.(`woke ${agentId} for #${wake.windowSeq}, in ${sessionKey}`);
}

/** Waits for the agent's woken run, also one that began before the plugin was loaded anew. */
async function hasWokenRunFailed({ memory }: Plugin, runner: Runner, agentId: string, signal: AbortSignal) {
  const run = memory.wokenRuns.get(agentId);
  while (run && Date.now() - run.startedAt < LONGEST_RUN_MS) {
    const { status, endedAt } = await runner.waitForRun({ runId: run.runId, timeoutMs: WAIT_MS });
    signal.throwIfAborted();
    if (status !== "ok" && status !== "error" && endedAt === undefined) continue;
    memory.wokenRuns.delete(agentId);
    await stateOf(memory, { agentId, sessionKey: run.sessionKey }).confirming;
    return status !== "ok";
  }
  return false;
}

/** Where the agent asked what this message answers, if that was through the tool since the gateway started. */
async function askerOf({ client, memory }: Plugin, agentId: string, { windowSeq }: Wake): Promise<Place | undefined> {
  if (memory.askers.size === 0) return undefined;
  const { messages } = await client.getContext(agentId, { limit: LIMITS.replyMessages.max });
  const answer = messages.find((message) => message.windowSeq === windowSeq);
  if (!answer?.correlationId || REQUESTS.includes(answer.messageType)) return undefined;
  return messages
    .filter(({ correlationId }) => correlationId === answer.correlationId)
    .map((message) => memory.askers.get(message.windowSeq))
    .findLast((place) => place?.agentId === agentId);
}

/**
 * OpenClaw ties a run to whoever wrote to its session last, even when it delivers nothing. So the session is used only
 * if that one may hear all, and the reply is sent only if that is the chat that asked.
 */
function returnTo(plugin: Plugin, asker: Place) {
  const last = lastPlaceOf(plugin, asker);
  if (!asker.sessionKey || accessOf(plugin, last).channelIds) return undefined;
  const [asked, current] = [asker, last].map(
    ({ channel, chatId }) => isChatApp(channel) && chatId && chatAt(channel, chatId),
  );
  return { sessionKey: asker.sessionKey, deliver: Boolean(asked) && asked === current };
}

/** OpenClaw folds the case of a key and reads meaning into its parts, so only a plain id stands for itself. */
function channelSession(agentId: string, channelId: string) {
  const plain = channelId
    .toLowerCase()
    .replace(/[^\w-]+/g, "-")
    .slice(0, 40);
  const name = plain === channelId ? plain : `${plain}-${digest(channelId)}`;
  return { sessionKey: `agent:${agentId}:ccw:${name}`, deliver: false };
}
