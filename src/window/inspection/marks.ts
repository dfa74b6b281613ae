import type { BriefingResult } from "../../briefing/brief.ts";
import type { InspectedMessage, WindowMessage } from "../../protocol/types.ts";
import { couldSee, type TurnRecord, wasLeftOut } from "../turn-notes.ts";

type Mark = InspectedMessage["mark"];

/** What one text did with a message. */
export type MarkOf = (message: WindowMessage, replacedBy?: WindowMessage) => Mark;

export function previewMarks({ shown, shortened, unquoted, omitted }: BriefingResult): MarkOf {
  const marks = marksOf({ shown, shortened, repeat: unquoted, left_out: omitted });
  return ({ windowSeq }, replacedBy) => (replacedBy ? "replaced" : (marks.get(windowSeq) ?? "seen"));
}

export function pastMarks(agentId: string, turn: TurnRecord): MarkOf {
  const marks = marksOf({ shown: turn.shown, shortened: turn.shortened, repeat: turn.unquoted });
  const wasOpen = couldSee(agentId, turn);
  return (message, replacedBy) => {
    if (cameAfter(message, turn)) return "later";
    const mark = marks.get(message.windowSeq);
    if (mark === "shown" || mark === "shortened") return mark;
    const isOpen = wasOpen(message);
    if (isOpen === false) return "not_open";
    if (replacedBy && !cameAfter(replacedBy, turn)) return "replaced";
    return mark ?? (wasLeftOut(turn, message.windowSeq) ? "left_out" : isOpen ? "seen" : "absent");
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
