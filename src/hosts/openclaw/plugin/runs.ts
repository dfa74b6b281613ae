// The beginning and the end of a run.
import { shellWord } from "../../../terminal/output.ts";
import { confirmAnswer, deliver, dropPending } from "../../delivery/delivery.ts";
import { accessOf, isClosed, isOverheard, type Place } from "./access.ts";
import { noteBriefed, wasBriefed } from "./briefed.ts";
import { endsInNewAnswer, isFailure, isNewAnswer, lastAnswerAt, noteLostHistory } from "./history.ts";
import type { Injection, OutputEvent, PromptEvent, RunContext } from "./host.ts";
import { stateOf } from "./memory.ts";
import { type Plugin, reasonOf } from "./plugin.ts";
import { turnsOf } from "./turn-source.ts";

/** Of a longer prompt only the two ends are sent, so that a pasted file cannot cost the briefing. */
const PROMPT_END_CHARS = 32_000;

/** It never throws: whatever goes wrong, the run goes on. */
export async function onPrompt(plugin: Plugin, event: PromptEvent, run: RunContext): Promise<Injection | undefined> {
  try {
    const text = await briefing(plugin, event, run);
    // A busy gateway can give up before our own deadline, and then drops the text.
    run.hookInvocation?.assertActive();
    if (!text) return undefined;
    return plugin.settings.placement === "system" ? { appendSystemContext: text } : { prependContext: text };
  } catch (error) {
    dropPending(stateOf(plugin.memory, run).delivery);
    plugin.logger.warn(`no briefing for ${run.agentId} this turn: ${reasonOf(error)}`);
    return undefined;
  }
}

/** `agent_end` would not do: it reports success after a provider's refusal too. */
export async function onOutput(plugin: Plugin, event: OutputEvent, context: RunContext): Promise<void> {
  const state = stateOf(plugin.memory, context);
  const { delivery, run } = state;
  if (!run || run.id !== (context.runId ?? event.runId)) return;
  const { assistantTexts = [], lastAssistant } = event;
  const hasAnswered = assistantTexts.some(Boolean) || isNewAnswer(lastAssistant, run.previousAnswerAt);
  // A tool can end a run, and the model then never reads its result.
  const hasUnsentNews = plugin.memory.runsWithUnsentNews.delete(run.id ?? "");
  if (!hasAnswered || isFailure(lastAssistant) || hasUnsentNews) return dropPending(delivery);
  const access = accessOf(plugin, run.place);
  const confirming = confirmAnswer(delivery, turnsOf(plugin, run.place, access));
  state.confirming = confirming;
  const error = await confirming;
  if (error) plugin.logger.warn(`could not confirm a turn of ${access.agentId}, so it may repeat: ${error.message}`);
}

async function briefing(plugin: Plugin, event: PromptEvent, context: RunContext): Promise<string> {
  const { settings, logger, memory } = plugin;
  const { agentId, sessionKey, channel, accountId, chatId, senderId, runId } = context;
  const place = { agentId, sessionKey, channel, accountId, chatId, senderId };
  const state = stateOf(memory, place);
  const { delivery, run: previous } = state;
  const history = event.messages ?? [];
  // The tools go by this too, so the run stays closed if finding out fails.
  const run = { id: runId, place, isOverheard: true, previousAnswerAt: lastAnswerAt(history) };
  state.run = run;
  run.isOverheard = await isOverheard(plugin, context);
  const access = accessOf(plugin, place);
  const recap = settings.mode === "recap";
  const turns = turnsOf(plugin, place, access, {
    prompt: promptOf(event),
    maxChars: settings.maxChars,
    recap,
    quiet: false,
  });

  // For a runtime that reports no answers.
  const isNextRun = runId === undefined || runId !== previous?.id;
  if (delivery.isPending && isNextRun && endsInNewAnswer(history, previous?.previousAnswerAt)) {
    await confirmAnswer(delivery, turns);
  }
  dropPending(delivery);
  noteLostHistory(state, event.messages, context.sessionId);
  if (access.refused) logRefusal(plugin, access.refused, place);
  if (isClosed(access)) {
    logger.debug?.(`skipped a turn in ${sessionKey}`);
    return "";
  }

  const occasion = { at: "prompt", keepsTexts: !recap, wasBriefed: wasBriefed(plugin, access) } as const;
  const { text, error } = await deliver(delivery, turns, occasion);
  if (error) logger.warn(`no briefing for ${agentId} this turn: ${error.message}`);
  else noteBriefed(plugin, access, text !== "");
  return text;
}

function logRefusal({ memory, logger }: Plugin, id: string, { sessionKey = "", senderId }: Place): void {
  if (memory.refused.get(id)) return;
  memory.refused.set(id, true);
  // Set-up cannot warn of this for people who were admitted by pairing.
  const sharesHistory = senderId && /^agent:[^:]+:main$/.test(sessionKey);
  const caution = sharesHistory ? " It still shares the main session's history; see session.dmScope." : "";
  const command = `ccw openclaw setup --trust ${shellWord(id)}`;
  logger.warn(`${id} is not trusted, so its runs get no channels.${caution} To let it hear them all: ${command}`);
}

function promptOf({ currentUserMessage, prompt }: PromptEvent): string | undefined {
  const text = currentUserMessage ?? prompt;
  if (text === undefined || text.length <= 2 * PROMPT_END_CHARS) return text;
  return `${text.slice(0, PROMPT_END_CHARS)}\n${text.slice(-PROMPT_END_CHARS)}`;
}
