import type { BriefingResult } from "../../briefing/brief.ts";
import type { InspectedMessage, WindowMessage } from "../../protocol/types.ts";
import type { TurnRecord } from "../state/sessions.ts";

type Mark = InspectedMessage["mark"];

/** What one text did with a message that the agent may see. */
export type MarkOf = (message: WindowMessage, replacedBy: WindowMessage | undefined) => Mark;

export function previewMarks({ shown, shortened, unquoted, omitted }: BriefingResult): MarkOf {
  const marks = marksOf({ shown, shortened, repeat: unquoted, left_out: omitted });
  return ({ windowSeq }, replacedBy) => (replacedBy ? "replaced" : (marks.get(windowSeq) ?? "seen"));
}

export function pastMarks(turn: TurnRecord): MarkOf {
  const { shown, shortened, unquoted, leftOut } = turn;
  const marks = marksOf({ shown, shortened, repeat: unquoted, left_out: leftOut });
  return (message, replacedBy) => {
    if (cameAfter(message, turn)) return "later";
    const mark = marks.get(message.windowSeq) ?? "absent";
    const wasReplaced = replacedBy && !cameAfter(replacedBy, turn);
    return wasReplaced && (mark === "repeat" || mark === "absent") ? "replaced" : mark;
  };
}

/** It also keeps a turn from before a restore apart from a later message that got one of its numbers. */
export function cameAfter({ receivedAt }: WindowMessage, { at }: Pick<TurnRecord, "at">): boolean {
  return receivedAt > at;
}

/** A later list wins over an earlier one. */
function marksOf(lists: { [mark in Mark]?: readonly number[] }): Map<number, Mark> {
  return new Map(Object.entries(lists).flatMap(([mark, numbers]) => numbers.map((seq) => [seq, mark as Mark])));
}
