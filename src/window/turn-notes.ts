import type { BriefingResult } from "../briefing/brief.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { PastTurn, TurnRequest, WindowMessage } from "../protocol/types.ts";
import type { View } from "../protocol/view.ts";
import { isVisible } from "../protocol/visibility.ts";
import { digest } from "../turn/digest.ts";
import { endsOf, type Runs, runsOf } from "../turn/runs.ts";

/** What the history keeps beside a turn's text, so that the turn can be explained later. It holds nothing of the prompt. */
export interface TurnNotes {
  shortened: number[];
  /** Those that the text only stands for. */
  unquoted: number[];
  /** The new messages that did not fit. A turn that was stored by release 0.1 has only the newest 100. */
  leftOut: Runs;
  /** A turn that was stored by release 0.1 lacks the fields from here on. */
  maxChars?: number;
  recap?: boolean;
  tools?: boolean;
  reasons?: BriefingResult["reasons"];
  /** The agent's tags by the digest of a channel's id, for the channels on which the turn saw a message. */
  access?: Record<string, readonly string[]>;
}

export type TurnRecord = PastTurn & TurnNotes;

export function notesOf(request: TurnRequest, view: View, briefing: BriefingResult): TurnNotes {
  const { maxChars = LIMITS.briefingChars.default, recap = true, tools } = request;
  const omitted = new Set(briefing.omitted);
  const withMessages = new Set(view.messages.map(({ channelId }) => channelId));
  const channels = view.channels.filter(({ channelId }) => withMessages.has(channelId));
  return {
    shortened: briefing.shortened,
    unquoted: briefing.unquoted,
    leftOut: runsOf(view.messages, ({ windowSeq }) => omitted.has(windowSeq)) ?? [],
    maxChars,
    recap,
    tools,
    reasons: briefing.reasons,
    access: Object.fromEntries(channels.map(({ channelId, tags }) => [digest(channelId), tags])),
  };
}

/** Holds only for a message that the turn could see. */
export function wasLeftOut({ leftOut }: TurnNotes, windowSeq: number): boolean {
  return leftOut.map(endsOf).some(([first, last]) => first <= windowSeq && windowSeq <= last);
}

/** Whether a message was open to the turn, by the agent's access then. Undefined if the notes do not say. */
export function couldSee(agentId: string, { access }: TurnNotes): (message: WindowMessage) => boolean | undefined {
  const keys = new Map<string, string>();
  return (message) => {
    if (!access) return undefined;
    const { channelId } = message;
    const key = keys.get(channelId) ?? digest(channelId);
    keys.set(channelId, key);
    const tags = access[key];
    return tags !== undefined && isVisible(message, agentId, tags);
  };
}
