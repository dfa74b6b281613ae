import { LIMITS } from "../../protocol/limits.ts";
import type { StoreOptions } from "../../window/store.ts";
import {
  type GivenTurn,
  HISTORY_PAGE_BYTES,
  type HistoryFilter,
  recordCost,
  type TurnRecord,
} from "../../window/turn-store.ts";
import type { Journal } from "./journal.ts";

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export interface HistoryRecord {
  /** Rises with each turn of the tenant. */
  place: number;
  agentId: string;
  at: number;
  confirmed: boolean;
  channelIds: readonly string[];
  turn: GivenTurn;
}

/** The text is kept as UTF-8, since one character beyond Latin-1 would double the size of a string. */
interface Held extends Omit<HistoryRecord, "turn"> {
  readonly turnId: string;
  readonly text: Uint8Array;
  /** The JSON of the turn without its text. */
  readonly rest: string;
  readonly cost: number;
}

/** What one tenant's agents were told. A Set or Map keeps insertion order, so the first in each is the oldest. */
export class History {
  readonly #all = new Set<Held>();
  readonly #byAgent = new Map<string, Map<string, Held>>();
  readonly #byChannel = new Map<string, Set<Held>>();
  readonly #journal: Journal;
  readonly #keepMs: number;
  readonly #perAgent: number;
  #bytes = 0;
  #lastPlace = 0;

  constructor({ historyMs = 0, limits }: StoreOptions, journal: Journal) {
    this.#keepMs = historyMs;
    this.#perAgent = limits?.historyPerAgent ?? LIMITS.historyPerAgent;
    this.#journal = journal;
  }

  add(agentId: string, turn: GivenTurn, channelIds: readonly string[], at: number): void {
    if (this.#keepMs === 0) return;
    this.#note(this.restore({ place: this.#lastPlace + 1, agentId, at, confirmed: false, channelIds, turn }));
    const ofAgent = this.#byAgent.get(agentId);
    if (ofAgent && ofAgent.size > this.#perAgent) this.#drop(ofAgent.values().next().value as Held);
  }

  confirm(agentId: string, turnId: string): void {
    const held = this.#byAgent.get(agentId)?.get(turnId);
    if (!held || held.confirmed) return;
    held.confirmed = true;
    this.#note(held);
  }

  page(agentId: string, { sessionKey = "", beforeTime = Infinity, beforePlace = Infinity, limit }: HistoryFilter) {
    const turns: TurnRecord[] = [];
    let [room, last] = [HISTORY_PAGE_BYTES, 0];
    for (const held of [...(this.#byAgent.get(agentId)?.values() ?? [])].reverse()) {
      const { turnId, at, place, confirmed } = held;
      if (!turnId.startsWith(sessionKey) || at >= beforeTime || place >= beforePlace) continue;
      if (turns.length === limit || room <= 0) return { turns, next: last };
      turns.push({ ...turnOf(held), at: new Date(at).toISOString(), confirmed });
      [room, last] = [room - held.cost, place];
    }
    return { turns, next: null };
  }

  expire(now: number): void {
    this.#dropOldestWhile(({ at }) => at <= now - this.#keepMs);
  }

  shrinkTo(bytes: number): void {
    if (this.#bytes > bytes) this.#dropOldestWhile(() => this.#bytes > bytes);
  }

  erase(channelId: string): void {
    for (const held of this.#byChannel.get(channelId) ?? []) this.#drop(held);
  }

  /** Records must come oldest first. */
  restore({ place, agentId, at, confirmed, channelIds, turn }: HistoryRecord): Held {
    const text = encoder.encode(turn.text);
    const rest = JSON.stringify({ ...turn, text: undefined });
    const cost = recordCost(text.length + 2 * rest.length, [agentId, ...channelIds]);
    const held = { place, agentId, at, confirmed, channelIds, turnId: turn.turnId, text, rest, cost };
    this.#all.add(held);
    this.#byAgent.set(agentId, (this.#byAgent.get(agentId) ?? new Map()).set(held.turnId, held));
    for (const id of channelIds) this.#byChannel.set(id, (this.#byChannel.get(id) ?? new Set()).add(held));
    this.#bytes += held.cost;
    this.#lastPlace = held.place;
    return held;
  }

  #dropOldestWhile(mustGo: (oldest: Held) => boolean): void {
    for (const held of this.#all) {
      if (!mustGo(held)) return;
      this.#drop(held);
    }
  }

  #drop(held: Held): void {
    this.#all.delete(held);
    removeFrom(this.#byAgent, held.agentId, held.turnId);
    for (const channelId of held.channelIds) removeFrom(this.#byChannel, channelId, held);
    this.#bytes -= held.cost;
    this.#journal.delete("turn", held.place);
  }

  #note(held: Held): void {
    const { place, agentId, at, confirmed, channelIds } = held;
    this.#journal.put("turn", place, () =>
      JSON.stringify({ place, agentId, at, confirmed, channelIds, turn: turnOf(held) }),
    );
  }
}

function turnOf({ rest, text }: Held): GivenTurn {
  return { ...JSON.parse(rest), text: decoder.decode(text) };
}

function removeFrom<Item>(index: Map<string, { size: number; delete(item: Item): boolean }>, key: string, item: Item) {
  const group = index.get(key);
  if (group?.delete(item) && group.size === 0) index.delete(key);
}
