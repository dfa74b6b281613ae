import type { StoreOptions } from "../../window/store.ts";
import { History } from "./history.ts";
import type { Journal } from "./journal.ts";
import type { ParsedMessages } from "./parsed-messages.ts";
import { Registry } from "./registry.ts";
import { Ring } from "./ring.ts";
import { Sessions } from "./sessions.ts";

export interface CounterRecord {
  seq: number;
  at: number;
}

/** All that one tenant holds. */
export class TenantState {
  readonly ring: Ring;
  readonly registry: Registry;
  readonly history: History;
  readonly sessions: Sessions;
  readonly #journal: Journal;
  readonly #clock: () => number;
  /** A clock that is set back must not put a message before an older one. */
  #lastReceivedAt = 0;

  constructor(options: StoreOptions, journal: Journal, parsed: ParsedMessages) {
    this.#clock = options.clock ?? (() => Date.now());
    this.#journal = journal;
    this.ring = new Ring(options, journal, parsed);
    this.registry = new Registry(this.ring, options.limits, journal);
    this.history = new History(options, journal);
    this.sessions = new Sessions(options, journal, this.history);
  }

  /** Every operation starts with this, which makes expiry exact. Gives the time. */
  settle(): number {
    const now = this.#now();
    this.ring.settle(now);
    return now;
  }

  /** The same before messages are appended, which get this time. */
  receive(): number {
    this.#lastReceivedAt = this.settle();
    this.#journal.put("counter", 0, () => JSON.stringify({ seq: this.ring.currentSeq, at: this.#lastReceivedAt }));
    return this.#lastReceivedAt;
  }

  deleteChannel(channelId: string): void {
    this.registry.revokeFromAll(channelId);
    this.ring.erase(channelId);
    this.history.erase(channelId);
    this.#journal.scrub();
  }

  restoreCounter({ seq, at }: CounterRecord): void {
    this.ring.currentSeq = seq;
    this.#lastReceivedAt = at;
  }

  /** For what was restored, since the bounds may have been lowered meanwhile. */
  applyBounds(): void {
    const now = this.#now();
    this.ring.settle(now, this.ring.channels.values());
    this.history.expire(now);
    this.sessions.trim();
  }

  #now(): number {
    return Math.max(this.#clock(), this.#lastReceivedAt);
  }
}
