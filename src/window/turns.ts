import { randomUUID } from "node:crypto";
import type { Meaning } from "../protocol/meaning.ts";
import { Refusal } from "../protocol/problem.ts";
import type { Turn, TurnRequest } from "../protocol/types.ts";
import { isWakeText, subjectOf } from "../requests/waking.ts";
import { confirmTurn, parseTurnId, receivedIn, type Session, sessionKeyOf, withLastTurnOnly } from "../turn/session.ts";
import { takeTurn } from "../turn/turn.ts";
import { noteActive, noteFiles } from "./activity.ts";
import type { Rounds } from "./rounds.ts";
import {
  addToHistory,
  confirmInHistory,
  forgetSession,
  type HistoryFilter,
  keepSession,
  readHistory,
  sessionOf,
  trimSessions,
} from "./sessions.ts";
import { NO_RECEIPT } from "./state/messages.ts";
import type { HistoryRecord } from "./state/sessions.ts";
import type { TenantState } from "./state/state.ts";
import { notesOf } from "./turn-notes.ts";
import { viewOf, type WindowView } from "./view.ts";

type Given = Pick<HistoryRecord, "channelIds" | "turn">;

/** One tenant's turns, under the guarantees of `TenantWindow`. */
export class Turns {
  readonly #rounds: Rounds;

  constructor(rounds: Rounds) {
    this.#rounds = rounds;
  }

  /** What the turn is about: its prompt, or for a woken run the message that woke it. */
  async subjectOf(agentId: string, { prompt, channelIds }: TurnRequest): Promise<string> {
    if (!prompt || !isWakeText(prompt)) return prompt ?? "";
    return subjectOf(prompt, await this.#rounds.read((state) => viewOf(state, agentId, { channelIds })));
  }

  /** The text is made between two rounds. If its session changes meanwhile, on any replica, it is made again. */
  async give(agentId: string, request: TurnRequest, meaning?: Meaning): Promise<Turn> {
    const { files, fresh, tools, channelIds } = request;
    const sessionKey = sessionKeyOf(agentId, request.session);
    if (files?.length) await this.#rounds.write((state) => noteFiles(state, agentId, files)).catch(asFull);
    for (;;) {
      const query = { channelIds, sessionKey, withMembers: tools };
      const [view, now] = await this.#rounds.read((state) => [viewOf(state, agentId, query), state.now] as const);
      const { turn, session, briefing } = takeTurn({
        agentId,
        request,
        view,
        lineage: view,
        startedAt: view.startedAt,
        stored: view.stored?.session,
        meaning,
        now,
        nonce: randomUUID().slice(0, 8),
      });
      if (!session) {
        if (view.channels.length > 0) await this.#rounds.write((state) => noteActive(state, agentId)).catch(asFull);
        return turn;
      }
      const given = briefing && {
        turn: { ...turn, turnId: String(turn.turnId), session: request.session, ...notesOf(request, view, briefing) },
        channelIds: briefing.channelIds,
      };
      const outcome = await this.save(agentId, view, session, given).catch(asFull);
      if (outcome === "saved") return turn;
      if (outcome === "conflict") continue;
      // Left as it was, the session would pass for having seen what its host has just forgotten.
      if (fresh && view.stored) {
        await this.#rounds.writeEventually(sessionKey, (state) => forgetSession(state, { agentId, sessionKey }));
      }
      return { ...turn, turnId: null };
    }
  }

  /** Stores the session that `view` led to, unless it has changed since, or something was erased that its text may quote. */
  save(agentId: string, view: WindowView, session: Session, given?: Given): Promise<"saved" | "conflict" | "full"> {
    const sessionKey = sessionKeyOf(agentId, session.name);
    return this.#rounds.write((state) => {
      const isCurrent =
        state.lineage.epoch === view.epoch &&
        (state.counter.erasures ?? 0) === view.erasures &&
        state.sessions.get(sessionKey + agentId)?.revision === view.stored?.revision;
      if (!isCurrent) return "conflict";
      const keep = (some: Session) => keepSession(state, agentId, sessionKey, some);
      if (!keep(session) && !keep(withLastTurnOnly(session))) return "full";
      if (given) addToHistory(state, { agentId, ...given });
      noteActive(state, agentId);
      trimSessions(state);
      return "saved";
    });
  }

  /** Gives whether this was the turn's first confirmation. */
  confirm(agentId: string, turnId: string): Promise<boolean> {
    const { sessionKey = "" } = parseTurnId(turnId) ?? {};
    return this.#rounds.write((state) => {
      const before = sessionOf(state, agentId, sessionKey)?.session;
      const session = before && confirmTurn(before, turnId);
      if (!session) throw new Refusal("not_found", "this agent has no such turn", { field: "turnId" });
      confirmInHistory(state, agentId, turnId);
      if (session === before) return false;
      if (!keepSession(state, agentId, sessionKey, session))
        throw new Refusal("store_unavailable", "the session is too large for CCW_MAX_BYTES");
      for (const windowSeq of receivedIn(before, turnId)) addReceipt(state, windowSeq, agentId);
      return true;
    });
  }

  history(agentId: string, filter: HistoryFilter) {
    return this.#rounds.read((state) => readHistory(state, agentId, filter));
  }
}

function addReceipt({ messages, receipts }: TenantState, windowSeq: number, agentId: string): void {
  const receipt = receipts.get(windowSeq) ?? NO_RECEIPT;
  if (!messages.get(windowSeq) || receipt.seenBy.includes(agentId)) return;
  receipts.set(windowSeq, { ...receipt, seenBy: [...receipt.seenBy, agentId] });
}

/** A text that cannot be recorded is still worth giving: the next turn merely repeats it. */
function asFull(error: unknown): "full" {
  if (error instanceof Refusal && error.code === "store_unavailable") return "full";
  throw error;
}
