import { useState } from "preact/hooks";
import type { Cursor, InspectionRequest } from "../../client/index.ts";
import { START } from "../../protocol/cursor.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { useSettled } from "../live.ts";

/** No turn has this id, so the service describes the newest. */
export const NEWEST_TURN = "newest";

/** What the operator has chosen on an agent's page. */
export interface Question {
  /** Until one is chosen, the page shows the turns if there are any. */
  tab?: "turns" | "preview";
  turnId: string;
  /** The preview starts from this session, or else from the cursor. */
  session?: string;
  cursor: Cursor;
  prompt: string;
  maxChars: number;
  recap: boolean;
  search: string;
  onlyLeftOut: boolean;
}

export interface Asking {
  question: Question;
  ask(change: Partial<Question>): void;
}

/** The service matches each word literally, and people type quotation marks and commas, or paste a quoted line. */
function wordsOf(search: string): string {
  return search.replace(/(?<=^|\s)["'“„‘«(>]+|["'”“’»),.;:!?]+(?=\s|$)/g, "").trim() || search;
}

export function useQuestion(): Asking & { request: InspectionRequest } {
  const [question, setQuestion] = useState<Question>({
    turnId: NEWEST_TURN,
    cursor: START,
    prompt: "",
    maxChars: LIMITS.briefingChars.default,
    recap: true,
    search: "",
    onlyLeftOut: false,
  });
  const { tab, turnId, cursor, ...fields } = question;
  const typed = { prompt: useSettled(fields.prompt), search: wordsOf(useSettled(fields.search)) };
  return {
    question,
    ask: (change) => setQuestion((last) => ({ ...last, ...change })),
    request: { ...fields, ...typed, ...cursor, turnId: tab === "preview" ? undefined : turnId },
  };
}
