import type { BriefingResult } from "../../briefing/brief.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { PastTurn, TurnRequest, WindowMessage } from "../../protocol/types.ts";
import type { View } from "../../protocol/view.ts";
import { isVisible } from "../../protocol/visibility.ts";
import { digest } from "../../turn/digest.ts";

/** One number, or the first and the last of messages that followed each other in the turn's view. */
type Run = number | [first: number, last: number];

/** What the history keeps beside a turn's text, so that the turn can be explained later. It holds nothing of the prompt. */
export interface TurnNotes {
  shortened: number[];
  /** Those that the text only stands for. */
  unquoted: number[];
  /** The new messages that did not fit. A turn that was stored by release 0.1 has only the newest 100. */
  leftOut: Run[];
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
  const withMessages = new Set(view.messages.map(({ channelId }) => channelId));
  const channels = view.channels.filter(({ channelId }) => withMessages.has(channelId));
  return {
    shortened: briefing.shortened,
    unquoted: briefing.unquoted,
    leftOut: runsOf(new Set(briefing.omitted), view),
    maxChars,
    recap,
    tools,
    reasons: briefing.reasons,
    access: Object.fromEntries(channels.map(({ channelId, tags }) => [digest(channelId), tags])),
  };
}

function runsOf(numbers: ReadonlySet<number>, { messages }: View): Run[] {
  const runs: [number, number][] = [];
  let open: [number, number] | undefined;
  for (const { windowSeq } of messages) {
    if (!numbers.has(windowSeq)) open = undefined;
    else if (open) open[1] = windowSeq;
    else {
      open = [windowSeq, windowSeq];
      runs.push(open);
    }
  }
  return runs;
}

/** Holds only for a message that the turn could see. */
export function wasLeftOut({ leftOut }: TurnNotes, windowSeq: number): boolean {
  return leftOut.some((run) => (Array.isArray(run) ? run[0] <= windowSeq && windowSeq <= run[1] : run === windowSeq));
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
