import { isStale } from "../../protocol/cursor.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { AgentGrants, Association, ChannelSummary } from "../../protocol/types.ts";
import { describeGrants } from "../../window/grants.ts";
import type { NewMessage } from "../../window/message.ts";
import { pageOfAssociations, pageOfChannels, searchFor } from "../../window/paging.ts";
import {
  type Appended,
  activityTime,
  type Change,
  type ListQuery,
  newEpoch,
  type Page,
  type ReadQuery,
  type StoreOptions,
  type TenantWindow,
  type Usage,
  unassociatedRead,
  type WindowRead,
} from "../../window/store.ts";
import type { Channel } from "./channel.ts";
import { firstById } from "./first-by-id.ts";
import { type Head, mergeNewest } from "./merge.ts";
import { Registry } from "./registry.ts";
import { Ring } from "./ring.ts";

/** Operations are atomic because none of them waits for anything before its work is done. */
export class MemoryWindow implements TenantWindow {
  readonly #epoch = newEpoch();
  readonly #options: StoreOptions;
  readonly #clock: () => number;
  readonly #ring: Ring;
  readonly #registry: Registry;
  readonly #listeners: ((change: Change) => void)[] = [];
  #lastReceivedAt = 0;

  constructor(options: StoreOptions) {
    this.#options = options;
    this.#clock = options.clock ?? Date.now;
    this.#ring = new Ring(options);
    this.#registry = new Registry(this.#ring, { ...LIMITS, ...options.limits });
  }

  /** Every operation starts with this, which makes expiry exact. Gives the time. */
  expire(): number {
    // A clock that is set back must not put a message before an older one.
    const now = Math.max(this.#clock(), this.#lastReceivedAt);
    this.#ring.expire(now);
    return now;
  }

  async append(messages: readonly NewMessage[]): Promise<Appended> {
    this.#lastReceivedAt = this.expire();
    const seqBefore = this.#ring.currentSeq;
    const channelIds = this.#ring.append(messages, this.#lastReceivedAt);
    const accepted = this.#ring.currentSeq - seqBefore;
    if (accepted > 0) this.#announce({ kind: "channels", channelIds });
    return { accepted, duplicates: messages.length - accepted, currentWindowSeq: this.#ring.currentSeq };
  }

  async read(agentId: string, query: ReadQuery): Promise<WindowRead> {
    this.expire();
    const snapshot = this.#registry.agents.get(agentId);
    if (!snapshot) return unassociatedRead(this.#epoch);

    const currentWindowSeq = this.#ring.currentSeq;
    const cursorReset = isStale(query, { epoch: this.#epoch }, currentWindowSeq);
    const since = cursorReset ? 0 : query.since;
    const heads: Head[] = [];
    let lastWindowSeq = since;
    let lastEvicted = -1;
    let lastExpired = -1;
    let lastActivityMs = 0;
    for (const { channelId, tags } of snapshot.grants) {
      // The registry retains each channel that it grants.
      const channel = this.#ring.channels.get(channelId) as Channel;
      if (channel.newest && channel.lastSeq > since) heads.push({ entry: channel.newest, tags });
      lastWindowSeq = Math.max(lastWindowSeq, channel.lastSeq);
      lastEvicted = Math.max(lastEvicted, channel.lastEvicted);
      lastExpired = Math.max(lastExpired, channel.lastExpired);
      lastActivityMs = Math.max(lastActivityMs, channel.lastActivityMs);
    }
    const { entries, lastCut } = mergeNewest(heads, agentId, since, query.limit);
    return {
      messages: entries.map(({ json }) => json),
      channelIds: snapshot.channelIds,
      agentHasAssociation: true,
      cursorReset,
      lastEvictionWindowSeq: Math.max(lastEvicted, lastCut),
      lastExpiredWindowSeq: lastExpired,
      lastWindowSeq,
      currentWindowSeq,
      lastChannelActivity: activityTime(lastActivityMs),
      epoch: this.#epoch,
    };
  }

  async associate(agentId: string, channelIds: readonly string[], tags: readonly string[]): Promise<Association> {
    this.expire();
    const grants = this.#registry.grant(agentId, channelIds, tags);
    this.#announce({ kind: "agent", agentId });
    return { ...describeGrants(agentId, grants), epoch: this.#epoch };
  }

  async association(agentId: string): Promise<Association | undefined> {
    const snapshot = this.#registry.agents.get(agentId);
    return snapshot && { ...describeGrants(agentId, snapshot.grants), epoch: this.#epoch };
  }

  async dissociate(agentId: string, channelIds?: readonly string[]): Promise<void> {
    this.expire();
    this.#registry.revoke(agentId, channelIds);
    this.#announce({ kind: "agent", agentId });
  }

  async deleteChannel(channelId: string): Promise<void> {
    this.expire();
    this.#registry.revokeFromAll(channelId);
    this.#ring.erase(channelId);
    this.#announce({ kind: "channels", channelIds: [channelId] });
  }

  async listAssociations(query: ListQuery): Promise<Page<AgentGrants>> {
    const { agents } = this.#registry;
    const matches = searchFor(query.search);
    const found = firstById(agents, query, (agentId) => matches(agentId));
    const items = found.map(([agentId, { grants }]) => describeGrants(agentId, grants));
    return { total: agents.size, epoch: this.#epoch, ...(await pageOfAssociations(items, query.limit)) };
  }

  async listChannels(query: ListQuery): Promise<Page<ChannelSummary>> {
    this.expire();
    const { channels } = this.#ring;
    const matches = searchFor(query.search);
    const found = firstById(channels, query, (channelId, { name }) => matches(channelId, name));
    const items = found.map(([, channel]) => this.#summarise(channel));
    return { total: channels.size, epoch: this.#epoch, ...(await pageOfChannels(items, query.limit)) };
  }

  async usage(): Promise<Usage> {
    this.expire();
    return { bytes: this.#ring.bytes, agents: this.#registry.agents.size, channels: this.#ring.channels.size };
  }

  watch(listener: (change: Change) => void): void {
    this.#listeners.push(listener);
  }

  #announce(change: Change): void {
    for (const listener of this.#listeners) listener(change);
  }

  #summarise(channel: Channel): ChannelSummary {
    return {
      channelId: channel.id,
      channelName: channel.name,
      messageCount: channel.count,
      capacity: this.#options.channelCapacity,
      lastActivity: channel.lastSeq === 0 ? null : new Date(channel.lastActivityMs).toISOString(),
      lastEvictionWindowSeq: channel.lastEvicted,
      lastExpiredWindowSeq: channel.lastExpired,
      agentCount: this.#registry.readerCount(channel.id),
    };
  }
}
