// What is taken back on purpose. It is no loss, and must leave no text behind.
import { revoke } from "./grants.ts";
import { remove } from "./retention.ts";
import { type HeldTurn, turnIn } from "./state/sessions.ts";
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
  if (held) remove(state, held);
  const erasedTurns = eraseHistory(state, (entry) => {
    if (held && !entry.channelIds.includes(held.channelId)) return false;
    const { shown, text } = turnIn(entry).turn;
    // A correction's header may go on with the first words of what it replaces.
    return shown.includes(windowSeq) || text.includes(`, replaces #${windowSeq} `);
  });
  return held !== undefined || erasedTurns > 0;
}

function eraseHistory(state: TenantState, quotes: (turn: HeldTurn) => boolean): number {
  const turns = [...state.history.rows()].filter(quotes);
  for (const { place } of turns) state.history.delete(place);
  state.count({ erasures: (state.counter.erasures ?? 0) + 1 });
  return turns.length;
}
