import { useLayoutEffect, useState } from "preact/hooks";
import type { Cursor, InspectionRequest } from "../../client/index.ts";
import { START } from "../../protocol/cursor.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { readAddress, writeAddress } from "../address.ts";
import { useSettled } from "../live.ts";

/** No turn has this id, so the service describes the newest. */
export const NEWEST_TURN = "newest";
const TABS = ["turns", "preview"] as const;

/** What the operator has chosen on an agent's page. */
export interface Question {
  /** Until one is chosen, the page shows the turns if there are any. */
  tab?: (typeof TABS)[number];
  turnId: string;
  /** Only this session's turns are listed. */
  turnsOf?: string;
  /** Only the turns up to this minute are listed. It is in the operator's time zone, as its field gives it. */
  turnsUntil?: string;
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

export function useQuestion(): Asking & { request: InspectionRequest } {
  const [question, setQuestion] = useState<Question>(() => ({
    tab: TABS.find((tab) => tab === readAddress("tab")),
    turnId: readAddress("turn") ?? NEWEST_TURN,
    turnsOf: readAddress("turnsOf"),
    turnsUntil: readAddress("until"),
    session: readAddress("session"),
    cursor: START,
    prompt: "",
    maxChars: LIMITS.briefingChars.default,
    recap: true,
    search: readAddress("find") ?? "",
    onlyLeftOut: readAddress("only") !== undefined,
  }));
  const { tab, turnId, turnsOf, turnsUntil, cursor, ...fields } = question;
  const typed = { prompt: useSettled(fields.prompt), search: useSettled(fields.search) };
  useLayoutEffect(() =>
    writeAddress({
      tab,
      turn: turnId === NEWEST_TURN ? undefined : turnId,
      turnsOf,
      until: turnsUntil,
      session: fields.session,
      // Words may be a secret that is to be erased, and browsers and proxies record addresses.
      find: /^#\d+$/.exec(typed.search)?.[0],
      only: fields.onlyLeftOut ? "left-out" : undefined,
    }),
  );
  return {
    question,
    ask: (change) => setQuestion((last) => ({ ...last, ...change })),
    request: { ...fields, ...typed, ...cursor, turnId: tab === "preview" ? undefined : turnId },
  };
}
