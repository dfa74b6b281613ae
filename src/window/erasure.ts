// What is taken back on purpose. It is no loss, and must leave no text behind.
import { revoke } from "./grants.ts";
import { decodeMessage } from "./message.ts";
import { remove } from "./retention.ts";
import type { Held } from "./state/messages.ts";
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
  // A text that shows a correction may quote the first words of what that replaces.
  const quoting = new Set([windowSeq, ...(held ? correctionsOf(state, held) : [])]);
  if (held) remove(state, held);
  const erasedTurns = eraseHistory(
    state,
    (turn) =>
      (!held || turn.channelIds.includes(held.channelId)) && turnIn(turn).turn.shown.some((seq) => quoting.has(seq)),
  );
  return held !== undefined || erasedTurns > 0;
}

function correctionsOf({ messages }: TenantState, held: Held): number[] {
  const numbers = [held.windowSeq];
  for (const later of messages.index.byChannel.of(held.channelId).ascending(held)) {
    if (!later.isRemark && numbers.includes(decodeMessage(later.json).replaces ?? 0)) numbers.push(later.windowSeq);
  }
  return numbers;
}

function eraseHistory(state: TenantState, quotes: (turn: HeldTurn) => boolean): number {
  const turns = [...state.history.rows()].filter(quotes);
  for (const { place } of turns) state.history.delete(place);
  state.count({ erasures: (state.counter.erasures ?? 0) + 1 });
  return turns.length;
}
