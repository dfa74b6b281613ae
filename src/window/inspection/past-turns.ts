import { LIMITS } from "../../protocol/limits.ts";
import type { InspectedMessage, TurnSummary, WindowMessage } from "../../protocol/types.ts";
import type { TurnRecord } from "../state/sessions.ts";
import type { Turns } from "../turns.ts";
import { cameAfter } from "./marks.ts";

/** An agent's whole history, newest first. */
export async function readHistory(store: Turns, agentId: string): Promise<TurnRecord[]> {
  const all: TurnRecord[] = [];
  let beforePlace: number | undefined;
  do {
    const { turns, next } = await store.history(agentId, { beforePlace, limit: LIMITS.pageItems.max });
    all.push(...turns);
    beforePlace = next ?? undefined;
  } while (beforePlace !== undefined);
  return all;
}

export function summaryOf({ turnId, session, at, confirmed, shown, omitted }: TurnRecord): TurnSummary {
  return { turnId, session, at, confirmed, shown: shown.length, omitted };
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
