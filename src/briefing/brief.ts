import { progressOf } from "../protocol/cursor.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Briefing, ContextWindow, Cursor } from "../protocol/types.ts";

export interface BriefingOptions {
  /** The reader's canonical id. */
  agentId: string;
  cursor: Cursor;
  /** Milliseconds since 1970. */
  now: number;
  prompt?: string | null;
  maxChars?: number;
  recap?: boolean;
  /** The caller already reset the cursor in an earlier turn, and still owes the agent the notice. */
  restarted?: boolean;
}

/** Turns an agent's whole window (read with `since=0`) into the text for its prompt. */
export function brief(window: ContextWindow, options: BriefingOptions): Briefing {
  const { reset, since, overflow, expired, next } = progressOf(window, options.cursor);
  if (!window.agentHasAssociation) return { text: "", ...next, shown: [], omitted: 0 };

  let room = (options.maxChars ?? LIMITS.briefingChars.default) - 400;
  const earlier: string[] = [];
  const fresh: string[] = [];
  const shown: number[] = [];
  for (const message of window.messages.toReversed()) {
    const isNew = message.windowSeq > since;
    const header = JSON.stringify(`${message.senderId} ${message.messageType} in ${message.channelId}`);
    const block = `${header}\n${message.content.replace(/^/gm, "> ")}`.replaceAll("<", "‹");
    room -= block.length + 1;
    if (room < 0 || (!isNew && options.recap === false)) break;
    (isNew ? fresh : earlier).unshift(block);
    shown.unshift(message.windowSeq);
  }
  const omitted = window.messages.filter((message) => message.windowSeq > since).length - fresh.length;
  const lines = ["<channel-context>"];
  if (reset || options.restarted) lines.push("[restart] The window was reset.");
  if (overflow) lines.push("[overflow] Some messages were dropped unseen.");
  if (expired) lines.push("[expired] Some messages expired unseen.");
  if (omitted > 0) lines.push(`[omitted] ${omitted} new messages did not fit.`);
  if (fresh.length + omitted === 0 && !overflow) lines.push(`[idle] Nothing since ${window.lastChannelActivity}.`);
  if (earlier.length > 0) lines.push("Earlier:", ...earlier);
  if (fresh.length > 0) lines.push("New:", ...fresh);
  return { text: [...lines, "</channel-context>"].join("\n"), ...next, shown, omitted };
}
