import type { BriefingResult } from "../../briefing/brief.ts";
import type { Meaning } from "../../protocol/meaning.ts";
import type { Inspection, InspectionRequest } from "../../protocol/types.ts";
import { briefFromCursor } from "../../turn/from-cursor.ts";
import { takeTurn } from "../../turn/turn.ts";
import type { TurnRecord } from "../turn-notes.ts";
import type { WindowView } from "../view.ts";
import { type MarkOf, pastMarks, previewMarks } from "./marks.ts";
import { summaryOf } from "./past-turns.ts";

export interface Question extends InspectionRequest {
  agentId: string;
  /** Only an admin learns of turns, tags, and messages that the agent may not see. */
  isAdmin: boolean;
  /** Of the prompt. */
  meaning?: Meaning;
}

/** The text that an inspection is about. */
export interface ChosenText {
  told: Pick<Inspection, "turn" | "text" | "shown" | "omitted">;
  markOf: MarkOf;
  reasons: TurnRecord["reasons"];
  /** Undefined for a preview. */
  past?: TurnRecord;
  /** The turns of its session that came before it, newest first. */
  earlier: TurnRecord[];
}

/** In place of a turn that is not kept comes the first of `listed`, then the newest of `history`, then a preview. */
export function chooseText(
  question: Question,
  view: WindowView,
  listed: TurnRecord[],
  history: TurnRecord[],
): ChosenText {
  const { agentId, turnId } = question;
  const past =
    turnId === undefined ? undefined : (history.find((turn) => turn.turnId === turnId) ?? listed[0] ?? history[0]);
  const before = past ? history.slice(history.indexOf(past) + 1) : history;
  const earlier = before.filter(({ session }) => session === (past ?? question).session);
  if (past) {
    const turn = summaryOf(past);
    const told = { turn, text: past.text, shown: turn.shown, omitted: turn.omitted };
    return { told, markOf: pastMarks(agentId, past), reasons: past.reasons, past, earlier };
  }
  const briefing = preview(question, view, earlier[0]?.tools);
  const told = { turn: null, text: briefing.text, shown: briefing.shown.length, omitted: briefing.omitted.length };
  return { told, markOf: previewMarks(briefing), reasons: briefing.reasons, earlier };
}

/** `tools` is what the session's host last said. */
function preview(question: Question, view: WindowView, tools: boolean | undefined): BriefingResult {
  const { agentId, session, since, epoch, prompt, maxChars, recap, meaning } = question;
  const now = Date.now();
  const fromCursor = () => briefFromCursor(agentId, { since, epoch, prompt, maxChars, recap }, view, now, meaning);
  if (session === undefined) return fromCursor();
  const request = { session, prompt, maxChars, recap, tools };
  const { startedAt, stored } = view;
  // The session that the turn leads to is dropped. An unassociated agent gets no turn, and the same empty text from a cursor.
  const input = { agentId, request, view, lineage: view, startedAt, stored: stored?.session, meaning, now, nonce: "0" };
  return takeTurn(input).briefing ?? fromCursor();
}
