// How long messages and channels stay, and what their going leaves behind.
import { type LossCause, SHARE } from "./options.ts";
import type { Channel } from "./state/agents.ts";
import { type Held, hold, recordIn } from "./state/messages.ts";
import type { TenantState } from "./state/state.ts";

export function channelOf({ channels }: TenantState, id: string): Channel {
  return channels.get(id) ?? { id, name: null, lastSeq: 0, lastActivityMs: 0, lastEvicted: -1, lastExpired: -1 };
}

/** A channel's marks of loss must outlive its messages for as long as anyone reads it, and no longer. */
export function keepChannelIfUsed(state: TenantState, id: string): void {
  const isUsed = state.messages.index.byChannel.of(id).size + state.agents.index.byChannel.of(id).size > 0;
  state.channels.set(id, isUsed ? channelOf(state, id) : undefined);
}

/** Makes it an ordinary message, which the next `trim` of its channel may remove. */
export function unpin({ messages }: TenantState, held: Held): void {
  if (held.pinEndsAt !== undefined) messages.set(held.windowSeq, hold({ ...recordIn(held), pinnedUntil: undefined }));
}

/** Ends the pins whose time is up, and removes what is past a bound. `crowded` channels may be over their capacity. */
export function trim(state: TenantState, crowded: Iterable<string> = []): void {
  const { now, rules } = state;
  const { unpinnedByAge, pinsByEnd, pinBytes, byChannel, pinsByChannel } = state.messages.index;
  const channelIds = new Set(crowded);
  const isOver = (pin: Held) => Number(pin.pinEndsAt) <= now || pinBytes.value > rules.maxBytes * SHARE.pins;
  for (let pin = pinsByEnd.first; pin && isOver(pin); pin = pinsByEnd.first) {
    unpin(state, pin);
    channelIds.add(pin.channelId);
  }

  expireMessages(state);
  for (const channelId of channelIds) {
    const excess = byChannel.of(channelId).size - pinsByChannel.of(channelId).size - rules.channelCapacity;
    const oldest: Held[] = [];
    for (const held of byChannel.of(channelId).ascending()) {
      if (oldest.length >= excess) break;
      if (held.pinEndsAt === undefined) oldest.push(held);
    }
    for (const held of oldest) if (state.mayLoseMore) lose(state, held, "capacity");
  }
  while (state.mayLoseMore && unpinnedByAge.first && state.bytes > rules.maxBytes)
    lose(state, unpinnedByAge.first, "bytes");
}

function expireMessages(state: TenantState): void {
  const { now, rules } = state;
  const byAge = state.messages.index.unpinnedByAge;
  let lastExpired = 0;
  for (let held = byAge.first; state.mayLoseMore && held && held.at <= now - rules.ttlMs; held = byAge.first) {
    lastExpired = Math.max(lastExpired, held.windowSeq);
    lose(state, held, "expiry");
  }
  // What a wrong clock dated ahead is older than all that came after it. Dating it anew would trust this clock to be right.
  const misdated: Held[] = [];
  for (const held of lastExpired > 0 ? byAge.descending() : []) {
    if (held.at <= now) break;
    if (held.windowSeq < lastExpired) misdated.push(held);
  }
  for (const held of misdated) lose(state, held, "expiry");
}

function lose(state: TenantState, held: Held, cause: LossCause): void {
  const channel = channelOf(state, held.channelId);
  const mark = cause === "expiry" ? "lastExpired" : "lastEvicted";
  // A former pin lies below the mark, which must not fall.
  state.channels.set(channel.id, { ...channel, [mark]: Math.max(channel[mark], held.windowSeq) });
  remove(state, held);
  state.losses.push(cause);
}

/** Takes a message away with all that belongs to it, and leaves no mark. */
export function remove(state: TenantState, { windowSeq, channelId }: Held): void {
  for (const table of [state.messages, state.embeddings, state.receipts]) table.delete(windowSeq);
  keepChannelIfUsed(state, channelId);
}
