import { LIMITS, type Limits } from "../../protocol/limits.ts";
import { countGrants, type Grant, limitExceeded } from "../../window/grants.ts";
import type { Journal } from "./journal.ts";

/** One agent's grants at one moment. A change replaces the snapshot, so its holder never sees half of one. */
interface Snapshot {
  readonly grants: readonly Grant[];
  readonly channelIds: readonly string[];
}

/** Told when a channel gets its first reader and when it loses its last. */
interface ChannelKeeper {
  retain(channelId: string): void;
  release(channelId: string): void;
}

export interface AgentRecord {
  agentId: string;
  grants: Grant[];
}

const NO_TAGS: readonly string[] = Object.freeze([]);

/** Which agent may read which channels. */
export class Registry {
  readonly #snapshots = new Map<string, Snapshot>();
  readonly #readers = new Map<string, Set<string>>();
  readonly #keeper: ChannelKeeper;
  readonly #limits: Limits;
  readonly #journal: Journal;
  #grantCount = 0;

  constructor(keeper: ChannelKeeper, limits: Partial<Limits> | undefined, journal: Journal) {
    this.#limits = { ...LIMITS, ...limits };
    this.#journal = journal;
    this.#keeper = keeper;
  }

  get agents(): ReadonlyMap<string, Snapshot> {
    return this.#snapshots;
  }

  readersOf(channelId: string): ReadonlyMap<string, Snapshot> {
    return new Map(Array.from(this.#readers.get(channelId) ?? [], (id) => [id, this.#snapshots.get(id) as Snapshot]));
  }

  readerCount(channelId: string): number {
    return this.#readers.get(channelId)?.size ?? 0;
  }

  grant(agentId: string, channelIds: readonly string[], tags: readonly string[]): readonly Grant[] {
    const before = this.#snapshots.get(agentId)?.grants ?? [];
    const merged = new Map(before.map((grant) => [grant.channelId, grant]));
    for (const channelId of channelIds) {
      const held = merged.get(channelId)?.tags ?? NO_TAGS;
      const all = tags.length === 0 ? held : Object.freeze([...new Set([...held, ...tags])]);
      merged.set(channelId, Object.freeze({ channelId, tags: all }));
    }
    const after = [...merged.values()];

    if (after.length > this.#limits.channelsPerAgent) throw limitExceeded("channels");
    if (new Set(after.flatMap((grant) => grant.tags)).size > this.#limits.tagsPerAgent) throw limitExceeded("tags");
    if (before.length === 0 && this.#snapshots.size >= this.#limits.agentsPerTenant) throw limitExceeded("agents");
    if (this.#grantCount + countGrants(after) - countGrants(before) > this.#limits.grantsPerTenant)
      throw limitExceeded("grants");

    this.#replace(agentId, before, after);
    this.#note({ agentId, grants: after });
    for (const channelId of channelIds) this.#addReader(channelId, agentId);
    return after;
  }

  revoke(agentId: string, channelIds?: readonly string[]): void {
    const snapshot = this.#snapshots.get(agentId);
    if (!snapshot) return;
    const revoked = new Set(channelIds ?? snapshot.channelIds);
    const kept = snapshot.grants.filter((grant) => !revoked.has(grant.channelId));
    this.#replace(agentId, snapshot.grants, kept);
    this.#note({ agentId, grants: kept });
    for (const channelId of revoked) this.#removeReader(channelId, agentId);
  }

  revokeFromAll(channelId: string): void {
    for (const agentId of this.#readers.get(channelId) ?? []) this.revoke(agentId, [channelId]);
  }

  restore({ agentId, grants }: AgentRecord): void {
    this.#replace(agentId, [], grants);
    for (const { channelId } of grants) this.#addReader(channelId, agentId);
  }

  #note(record: AgentRecord): void {
    if (record.grants.length === 0) this.#journal.delete("agent", record.agentId);
    else this.#journal.put("agent", record.agentId, () => JSON.stringify(record));
  }

  #replace(agentId: string, before: readonly Grant[], after: Grant[]): void {
    this.#grantCount += countGrants(after) - countGrants(before);
    const channelIds = Object.freeze(after.map((grant) => grant.channelId));
    if (after.length === 0) this.#snapshots.delete(agentId);
    else this.#snapshots.set(agentId, Object.freeze({ grants: Object.freeze(after), channelIds }));
  }

  #addReader(channelId: string, agentId: string): void {
    const readers = this.#readers.get(channelId);
    if (readers) {
      readers.add(agentId);
      return;
    }
    this.#readers.set(channelId, new Set([agentId]));
    this.#keeper.retain(channelId);
  }

  #removeReader(channelId: string, agentId: string): void {
    const readers = this.#readers.get(channelId);
    if (!readers?.delete(agentId) || readers.size > 0) return;
    this.#readers.delete(channelId);
    this.#keeper.release(channelId);
  }
}
