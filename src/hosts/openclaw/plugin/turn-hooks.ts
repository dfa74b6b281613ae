import { isOverlong } from "../../../protocol/ids.ts";
import type { TurnRequest } from "../../../protocol/types.ts";
import { digest } from "../../../turn/digest.ts";
import { accessOf, stateOf } from "./access.ts";
import { endsInNewAnswer, isFailure, isNewAnswer, lastAnswerAt, noteLostHistory } from "./history.ts";
import type { Injection, OutputEvent, PromptEvent, RunContext } from "./host.ts";
import type { SessionState } from "./memory.ts";
import { type Plugin, reasonOf } from "./plugin.ts";
import { hasReadTool } from "./tools.ts";
import { confirmAnswered, nextTurn } from "./turn-source.ts";

/** Of a longer prompt only the two ends are sent, so that a pasted file cannot cost the briefing. */
const PROMPT_END_CHARS = 32_000;
/** A late confirmation gets this share of a turn's time, and the briefing keeps the rest. */
const CONFIRMING_SHARE = 1 / 3;

/** It never throws: whatever goes wrong, the turn goes on without a briefing. */
export async function onPrompt(plugin: Plugin, event: PromptEvent, run: RunContext): Promise<Injection | undefined> {
  const { settings, client, logger } = plugin;
  const deadline = AbortSignal.timeout(settings.timeoutMs);
  try {
    const text = await briefing(plugin, event, run, deadline);
    if (!text) return undefined;
    return settings.placement === "system" ? { appendSystemContext: text } : { prependContext: text };
  } catch (error) {
    const reason = deadline.aborted ? `${client.baseUrl} did not answer in ${settings.timeoutMs} ms` : reasonOf(error);
    logger.warn(`no briefing for ${run.agentId} this turn: ${reason}`);
    return undefined;
  }
}

/** `agent_end` would not do: it reports success after a provider's refusal too. */
export async function onOutput(plugin: Plugin, event: OutputEvent, run: RunContext): Promise<void> {
  const state = stateOf(plugin, run);
  const awaiting = state.awaitingAnswer;
  if (!awaiting || awaiting.runId !== (run.runId ?? event.runId)) return;
  state.awaitingAnswer = undefined;
  const { assistantTexts = [], lastAssistant } = event;
  const hasAnswered = assistantTexts.some(Boolean) || isNewAnswer(lastAssistant, awaiting.previousAnswerAt);
  if (!hasAnswered || isFailure(lastAssistant)) return;
  state.answeredTurnId = awaiting.turnId;
  await confirmAnswered(plugin, accessOf(plugin, run).agentId, state, plugin.settings.timeoutMs);
}

async function briefing(plugin: Plugin, event: PromptEvent, run: RunContext, deadline: AbortSignal): Promise<string> {
  const { settings, logger } = plugin;
  const state = stateOf(plugin, run);
  beginAttempt(state, event, run);
  const { agentId, channelIds } = accessOf(plugin, run);
  if (channelIds?.length === 0) {
    logger.debug?.(`skipped a turn in ${run.sessionKey}`);
    return "";
  }

  plugin.reportExposures(plugin.hostConfig());
  await confirmAnswered(plugin, agentId, state, Math.ceil(settings.timeoutMs * CONFIRMING_SHARE));
  const request: TurnRequest = {
    session: sessionName(run.sessionKey),
    prompt: promptOf(event),
    maxChars: settings.maxChars,
    recap: settings.mode === "recap",
    channelIds,
    tools: hasReadTool(plugin, run),
  };
  const turn = await nextTurn(plugin, agentId, request, state, deadline);
  if (!turn) return "";
  if (!channelIds) noteAssociation(plugin, agentId, turn.text !== "");

  // A busy gateway can give up before our own deadline, and then drops the text.
  run.hookInvocation?.assertActive();
  const previousAnswerAt = lastAnswerAt(event.messages ?? []);
  if (turn.turnId) state.awaitingAnswer = { turnId: turn.turnId, runId: run.runId, previousAnswerAt };
  return turn.text;
}

function beginAttempt(state: SessionState, { messages }: PromptEvent, run: RunContext): void {
  const awaiting = state.awaitingAnswer;
  const isNextRun = run.runId === undefined || run.runId !== awaiting?.runId;
  // For a runtime that reports no answers.
  if (awaiting && isNextRun && endsInNewAnswer(messages ?? [], awaiting.previousAnswerAt)) {
    state.answeredTurnId = awaiting.turnId;
  }
  state.awaitingAnswer = undefined;
  const { sourceTool, sourceSessionKey } = run.inputProvenance ?? {};
  state.askedBy = sourceTool === "sessions_send" ? sourceSessionKey : undefined;
  noteLostHistory(state, messages, run.sessionId);
}

function noteAssociation({ memory, logger }: Plugin, agentId: string, isAssociated: boolean): void {
  if (isAssociated) memory.associated.add(agentId);
  else if (memory.associated.delete(agentId)) logger.warn(`${agentId} no longer has channels; associate it again`);
}

function sessionName(sessionKey = ""): string {
  return isOverlong(sessionKey) ? `${sessionKey.slice(0, 200)}~${digest(sessionKey)}` : sessionKey.trim() || "default";
}

function promptOf({ currentUserMessage, prompt }: PromptEvent): string | undefined {
  const text = currentUserMessage ?? prompt;
  if (text === undefined || text.length <= 2 * PROMPT_END_CHARS) return text;
  return `${text.slice(0, PROMPT_END_CHARS)}\n${text.slice(-PROMPT_END_CHARS)}`;
}
