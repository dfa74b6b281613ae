// What a session's history shows of things that no hook reported.
import { forget } from "../../delivery/delivery.ts";
import type { HistoryMessage } from "./host.ts";
import type { SessionState } from "./memory.ts";

const SPEAKERS = ["user", "assistant", "toolResult"];

export function isFailure(message: HistoryMessage | undefined): boolean {
  return message?.stopReason === "error" || message?.stopReason === "aborted";
}

/** OpenClaw writes its own notices into the history as the assistant too. */
function isFromModel({ role, provider }: HistoryMessage): boolean {
  return role === "assistant" && provider !== "openclaw";
}

export function lastAnswerAt(history: HistoryMessage[]): number | undefined {
  return history.findLast(isFromModel)?.timestamp;
}

/** A run that fails early leaves the answer of the run before it in last place. */
export function isNewAnswer(message: HistoryMessage | undefined, previousAnswerAt: number | undefined): boolean {
  if (!message || !isFromModel(message) || isFailure(message)) return false;
  return message.timestamp === undefined || message.timestamp !== previousAnswerAt;
}

export function endsInNewAnswer(history: HistoryMessage[], previousAnswerAt: number | undefined): boolean {
  const last = history.findLast(({ role = "" }) => SPEAKERS.includes(role));
  return last?.stopReason !== "toolUse" && isNewAnswer(last, previousAnswerAt);
}

/** A session can lose its history between two turns without a hook saying so. */
export function noteLostHistory(state: SessionState, history: HistoryMessage[] | undefined, sessionId?: string): void {
  const compaction = history?.findLast(({ role }) => role === "compactionSummary");
  const summary = compaction ? `at ${compaction.timestamp}` : "none";
  const wasAnsweredSince = (lastAnswerAt(history ?? []) ?? 0) > (compaction?.timestamp ?? 0);
  const isCompacted = compaction && (state.summary ? state.summary !== summary : !wasAnsweredSince);
  const isReplaced = sessionId !== undefined && sessionId !== (state.sessionId ?? sessionId);
  // A reset keeps the session's key and id.
  if (history?.length === 0 || isCompacted || isReplaced) forget(state.delivery);
  state.summary = summary;
  state.sessionId = sessionId ?? state.sessionId;
}
