// What arrives during a run goes to the model with the next tool result.
import { OPENING } from "../../../briefing/text/frame.ts";
import { confirmAnswer, deliver } from "../../delivery/delivery.ts";
import { accessOf, isClosed } from "./access.ts";
import { wasBriefed } from "./briefed.ts";
import type { RunContext, ToolResult, ToolResultEvent } from "./host.ts";
import { stateOf } from "./memory.ts";
import { type Plugin, reasonOf } from "./plugin.ts";
import { turnsOf } from "./turn-source.ts";

/** When OpenClaw shortens a long result, it leaves blocks of up to this length whole. */
const NEWS_CHARS = 2000;

/** It never throws, which would cost the model the tool's own result. */
export async function addNews(plugin: Plugin, { toolCallId, result }: ToolResultEvent, context: RunContext) {
  const { memory, logger } = plugin;
  const { runId = "" } = context;
  // One text for each answer of the model, however many tools it called at once.
  if (memory.runsWithUnsentNews.has(runId)) return undefined;
  memory.runsWithUnsentNews.set(runId, true);
  const text = await newsFor(plugin, context).catch((error) => {
    logger.warn(`no news for ${context.agentId} during this run: ${reasonOf(error)}`);
  });
  if (!text) return void memory.runsWithUnsentNews.delete(runId);
  memory.callsWithNews.set(toolCallId, true);
  return { result: { ...result, content: [...result.content, { type: "text", text }] } };
}

/** Like a briefing, news stays out of the history, which the next person to write may share. */
export function withoutNews({ memory }: Plugin, toolCallId = "", message: ToolResult) {
  const hasNews = memory.callsWithNews.has(toolCallId) && message.content.at(-1)?.text?.startsWith(OPENING);
  return hasNews ? { message: { ...message, content: message.content.slice(0, -1) } } : undefined;
}

async function newsFor(plugin: Plugin, context: RunContext): Promise<string> {
  const { delivery, run } = stateOf(plugin.memory, context);
  if (!run || run.id !== context.runId) return "";
  const access = accessOf(plugin, run.place);
  if (isClosed(access)) return "";
  const maxChars = Math.min(plugin.settings.maxChars, NEWS_CHARS);
  const turns = turnsOf(plugin, run.place, access, { maxChars, recap: false });
  // The tool call is the model's answer to all that it was given before.
  await confirmAnswer(delivery, turns);
  const occasion = { at: "run", keepsTexts: true, wasBriefed: wasBriefed(plugin, access) } as const;
  const { text, error } = await deliver(delivery, turns, occasion);
  if (error && text) plugin.logger.warn(`no news for ${access.agentId} during this run: ${error.message}`);
  return text;
}
