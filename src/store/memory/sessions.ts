import { LRUCache } from "lru-cache";
import { KiB, LIMITS, type Limits } from "../../protocol/limits.ts";
import type { StoreOptions } from "../../window/store.ts";
import { recordCost, type StoredSession, TURN_SHARE } from "../../window/turn-store.ts";
import type { History } from "./history.ts";
import type { Journal } from "./journal.ts";

type Session = StoredSession["session"];

/** How much of the JSON that was saved last is also kept parsed: a confirmation soon follows its turn. */
const PARSED_BYTES = 64 * KiB;

export interface SessionRecord extends StoredSession {
  agentId: string;
  sessionKey: string;
}

/** Kept as JSON, which is compact and whose size is known. */
interface Held {
  readonly agentId: string;
  readonly sessionKey: string;
  readonly json: string;
  readonly revision: number;
  readonly cost: number;
}

/** One tenant's sessions. A Set or Map keeps insertion order, so the first in each was saved longest ago. */
export class Sessions {
  readonly #all = new Set<Held>();
  readonly #byAgent = new Map<string, Map<string, Held>>();
  readonly #parsed = new LRUCache<Held, Session>({ maxSize: PARSED_BYTES });
  readonly #history: History;
  readonly #journal: Journal;
  readonly #limits: Limits;
  readonly #maxBytes: number;
  #bytes = 0;
  #lastRevision = 0;

  constructor({ maxBytes, limits }: StoreOptions, journal: Journal, history: History) {
    this.#maxBytes = maxBytes * TURN_SHARE;
    this.#limits = { ...LIMITS, ...limits };
    this.#journal = journal;
    this.#history = history;
  }

  revisionOf(agentId: string, sessionKey: string): number {
    return this.#byAgent.get(agentId)?.get(sessionKey)?.revision ?? 0;
  }

  get(agentId: string, sessionKey: string): StoredSession | undefined {
    const held = this.#byAgent.get(agentId)?.get(sessionKey);
    return held && { session: this.#parsed.get(held) ?? JSON.parse(held.json), revision: held.revision };
  }

  list(agentId: string): Session[] {
    return [...(this.#byAgent.get(agentId)?.values() ?? [])].map(({ json }) => JSON.parse(json)).reverse();
  }

  /** Gives false, and changes nothing, if the session alone is over the bound. */
  put(agentId: string, sessionKey: string, session: Session): boolean {
    const record = { agentId, sessionKey, session, revision: this.#lastRevision + 1 };
    const held = heldOf(record);
    if (held.cost > this.#maxBytes) return false;
    this.forget(agentId, sessionKey);
    const ofAgent = this.#add(held);
    this.#parsed.set(held, session, { size: held.json.length });
    this.#journal.put("session", sessionKey + agentId, () => JSON.stringify(record));
    const [stalest = ""] = ofAgent.keys();
    if (ofAgent.size > this.#limits.sessionsPerAgent) this.forget(agentId, stalest);
    return true;
  }

  forget(agentId: string, sessionKey: string): void {
    const ofAgent = this.#byAgent.get(agentId);
    const held = ofAgent?.get(sessionKey);
    if (!ofAgent || !held) return;
    ofAgent.delete(sessionKey);
    if (ofAgent.size === 0) this.#byAgent.delete(agentId);
    this.#all.delete(held);
    this.#parsed.delete(held);
    this.#bytes -= held.cost;
    this.#journal.delete("session", sessionKey + agentId);
  }

  /** Brings sessions and history within their share of the byte bound. */
  trim(): void {
    this.#history.shrinkTo(this.#maxBytes - this.#bytes);
    if (this.#bytes <= this.#maxBytes) return;
    for (const { agentId, sessionKey } of this.#all) {
      this.forget(agentId, sessionKey);
      if (this.#bytes <= this.#maxBytes) return;
    }
  }

  restore(records: SessionRecord[]): void {
    for (const record of records.sort((a, b) => a.revision - b.revision)) this.#add(heldOf(record));
  }

  #add(held: Held): Map<string, Held> {
    const ofAgent = this.#byAgent.get(held.agentId) ?? new Map<string, Held>();
    this.#byAgent.set(held.agentId, ofAgent.set(held.sessionKey, held));
    this.#all.add(held);
    this.#bytes += held.cost;
    this.#lastRevision = held.revision;
    return ofAgent;
  }
}

function heldOf({ agentId, sessionKey, revision, session }: SessionRecord): Held {
  const json = JSON.stringify(session);
  return { agentId, sessionKey, revision, json, cost: recordCost(Buffer.byteLength(json), [agentId]) };
}
