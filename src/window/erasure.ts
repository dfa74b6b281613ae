// What is taken back on purpose. It is no loss, and must leave no text behind.
import { withoutWaitingFor } from "../turn/session.ts";
import { revoke } from "./grants.ts";
import { remove } from "./retention.ts";
import { type HeldTurn, holdSession, sessionIn, turnIn } from "./state/sessions.ts";
import type { TenantState } from "./state/state.ts";

export function eraseChannel(state: TenantState, channelId: string): void {
  for (const { agentId } of [...state.agents.index.byChannel.of(channelId).ascending()]) {
    revoke(state, agentId, [channelId]);
  }
  for (const held of [...state.messages.index.byChannel.of(channelId).ascending()]) remove(state, held);
  eraseHistory(state, ({ channelIds }) => channelIds.includes(channelId));
}

/** Gives whether anything was left of it. The history may quote a message that has itself gone. */
export function eraseMessage(state: TenantState, windowSeq: number): boolean {
  const held = state.messages.get(windowSeq);
  if (held) {
    remove(state, held);
    stopWaitingFor(state, windowSeq);
  }
  const erasedTurns = eraseHistory(state, (entry) => {
    if (held && !entry.channelIds.includes(held.channelId)) return false;
    const { shown, text } = turnIn(entry).turn;
    // A correction's header may go on with the first words of what it replaces.
    return shown.includes(windowSeq) || text.includes(`, replaces #${windowSeq} `);
  });
  return held !== undefined || erasedTurns > 0;
}

/** It is no use of a session, so each keeps its revision. The count of erasures stops a turn that is being made. */
function stopWaitingFor({ sessions }: TenantState, windowSeq: number): void {
  for (const held of [...sessions.rows()].filter(({ json }) => json.includes('"waiting":'))) {
    const record = sessionIn(held);
    const changed = holdSession({ ...record, session: withoutWaitingFor(record.session, windowSeq) });
    if (changed.json !== held.json) sessions.set(held.sessionKey + held.agentId, changed);
  }
}

function eraseHistory(state: TenantState, quotes: (turn: HeldTurn) => boolean): number {
  const turns = [...state.history.rows()].filter(quotes);
  for (const { place } of turns) state.history.delete(place);
  state.count({ erasures: (state.counter.erasures ?? 0) + 1 });
  return turns.length;
}
