import { randomUUID } from "node:crypto";
import type { Meaning } from "../protocol/meaning.ts";
import { Refusal } from "../protocol/problem.ts";
import type { Turn, TurnRequest } from "../protocol/types.ts";
import { confirmTurn, parseTurnId, sessionKeyOf, withLastTurnOnly } from "../turn/session.ts";
import { takeTurn } from "../turn/turn.ts";
import type { TenantWindow } from "./store.ts";
import type { SessionChange } from "./turn-store.ts";

/** Enough for an operator to see what a turn lacked, without a history entry as long as the window. */
const LEFT_OUT_KEPT = 100;

/** Takes a turn and stores it. If the session changes meanwhile, on this replica or another, the turn is made again. */
export async function giveTurn(
  window: TenantWindow,
  agentId: string,
  request: TurnRequest,
  meaning?: Meaning,
): Promise<Turn> {
  const sessionKey = sessionKeyOf(agentId, request.session);
  for (;;) {
    const view = await window.view(agentId, { channelIds: request.channelIds ?? undefined, sessionKey });
    const { turn, session, briefing } = takeTurn({
      agentId,
      request,
      view,
      lineage: view,
      startedAt: view.startedAt,
      stored: view.stored?.session,
      meaning,
      now: Date.now(),
      nonce: randomUUID().slice(0, 8),
    });
    if (!session) return turn;
    const given = briefing && {
      turn: {
        turnId: String(turn.turnId),
        text: turn.text,
        shown: turn.shown,
        omitted: turn.omitted,
        session: request.session,
        shortened: briefing.shortened,
        unquoted: briefing.unquoted,
        leftOut: briefing.omitted.slice(-LEFT_OUT_KEPT),
      },
      channelIds: briefing.channelIds,
      asOf: view.currentWindowSeq,
    };
    const change = { revision: view.stored?.revision ?? 0, session, given };
    const save = (some: SessionChange) => window.turns.save(agentId, sessionKey, some).catch(asFull);
    let outcome = await save(change);
    if (outcome === "full" && session.unconfirmed.length > 1)
      outcome = await save({ ...change, session: withLastTurnOnly(session) });
    if (outcome === "saved") return turn;
    if (outcome === "conflict") continue;
    // Left as it was, the session would pass for having seen what its host has just forgotten.
    if (request.fresh) await window.turns.forget(agentId, sessionKey);
    return { ...turn, turnId: null };
  }
}

/** A text that cannot be recorded is still worth giving: the next turn merely repeats it. */
function asFull(error: unknown): "full" {
  if (error instanceof Refusal && error.code === "store_unavailable") return "full";
  throw error;
}

/** Gives whether this was the turn's first confirmation. */
export async function confirm(window: TenantWindow, agentId: string, turnId: string): Promise<boolean> {
  const { sessionKey = "" } = parseTurnId(turnId) ?? {};
  for (;;) {
    const stored = await window.turns.session(agentId, sessionKey);
    const session = stored && confirmTurn(stored.session, turnId);
    if (!session) throw new Refusal("not_found", "this agent has no such turn", { field: "turnId" });
    const outcome = await window.turns.save(agentId, sessionKey, {
      revision: stored.revision,
      session,
      confirmedTurnId: turnId,
    });
    if (outcome === "full") throw new Refusal("store_unavailable", "the session is too large for CCW_MAX_BYTES");
    if (outcome === "saved") return session !== stored.session;
  }
}
