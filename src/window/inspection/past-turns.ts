import type { InspectedMessage, TurnSummary, WindowMessage } from "../../protocol/types.ts";
import type { Rounds } from "../rounds.ts";
import { readHistory } from "../sessions.ts";
import { type TurnRecord, wasLeftOut } from "../turn-notes.ts";
import { cameAfter } from "./marks.ts";
import type { Row } from "./timeline.ts";

/** Newest first. Others are served between its pages. */
export async function wholeHistory(rounds: Rounds, agentId: string): Promise<TurnRecord[]> {
  const all: TurnRecord[] = [];
  let beforePlace: number | undefined;
  do {
    const { turns, next } = await rounds.read((state) => readHistory(state, agentId, { beforePlace, limit: Infinity }));
    all.push(...turns);
    beforePlace = next ?? undefined;
  } while (beforePlace !== undefined);
  return all;
}

export function summaryOf({
  turnId,
  session,
  at,
  confirmed,
  shown,
  omitted,
  maxChars,
  recap,
}: TurnRecord): TurnSummary {
  return { turnId, session, at, confirmed, shown: shown.length, omitted, maxChars, recap };
}

/** The numbers that the turn's text really quotes. */
export function quotedBy({ shown, unquoted }: TurnRecord): number[] {
  const skipped = new Set(unquoted);
  return shown.filter((windowSeq) => !skipped.has(windowSeq));
}

type Showings = Pick<InspectedMessage, "turns" | "confirmedTurns">;

export function countShowings(history: TurnRecord[]): (message: WindowMessage) => Showings {
  const quoting = history.map((turn) => ({ turn, quoted: new Set(quotedBy(turn)) }));
  return (message) => {
    const found = quoting.filter(({ turn, quoted }) => quoted.has(message.windowSeq) && !cameAfter(message, turn));
    return { turns: found.length, confirmedTurns: found.filter(({ turn }) => turn.confirmed).length };
  };
}

/** Tells apart what a session has been shown and what it was only told the count of. `earlier` are its turns, newest first. */
export function markMissed(earlier: TurnRecord[]): (row: Row) => Row {
  const confirmed = earlier.filter((turn) => turn.confirmed).map((turn) => ({ turn, shown: new Set(turn.shown) }));
  return (row) => {
    const { message, mark } = row;
    if (mark !== "seen") return row;
    const since = confirmed.filter(({ turn }) => !cameAfter(message, turn));
    if (since.some(({ shown }) => shown.has(message.windowSeq))) return row;
    const missing = since.find(({ turn }) => wasLeftOut(turn, message.windowSeq));
    return missing ? { ...row, mark: "missed", missedIn: summaryOf(missing.turn) } : row;
  };
}

/** What a text quotes of each message, without the marks of quoting. */
export function quotesIn(text: string): string[] {
  return (text.match(/(?:^>.*\n)+/gm) ?? []).map((quote) => quote.replace(/^> ?/gm, "").trimEnd());
}
