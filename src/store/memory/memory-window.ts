import type { AgentGrants, Association, ChannelSummary, WindowMessage } from "../../protocol/types.ts";
import { describeGrants } from "../../window/grants.ts";
import type { NewMessage } from "../../window/message.ts";
import { pageOfAssociations, pageOfChannels, searchFor } from "../../window/paging.ts";
import {
  type AgentListQuery,
  type Appended,
  appendedOf,
  type Change,
  type ListQuery,
  type Page,
  type PeekQuery,
  type ReadQuery,
  type StoreOptions,
  type StoreView,
  type TenantWindow,
  type Usage,
  type ViewQuery,
  type WindowRead,
} from "../../window/store.ts";
import type { Channel } from "./channel.ts";
import { firstById } from "./first-by-id.ts";
import { MemoryTurns } from "./memory-turns.ts";
import type { ParsedMessages } from "./parsed-messages.ts";
import { peekAtChannels } from "./peek.ts";
import { readView, readWindow } from "./reads.ts";
import type { Tenant } from "./tenant.ts";
import type { TenantState } from "./tenant-state.ts";

/** Operations are atomic because none of them waits for anything in the middle of its work. */
export class MemoryWindow implements TenantWindow {
  readonly turns: MemoryTurns;
  readonly #tenant: Tenant;
  readonly #options: StoreOptions;
  readonly #parsed: ParsedMessages;
  readonly #listeners: ((change: Change) => void)[] = [];

  constructor(tenant: Tenant, options: StoreOptions, parsed: ParsedMessages) {
    this.#tenant = tenant;
    this.#options = options;
    this.#parsed = parsed;
    this.turns = new MemoryTurns(tenant, Boolean(options.historyMs));
  }

  async ready(): Promise<void> {}

  sweep(): void {
    const { state } = this.#tenant;
    state.history.expire(state.settle());
  }

  async append(messages: readonly NewMessage[]): Promise<Appended> {
    const appended = await this.#tenant.write((state) => {
      const now = state.receive();
      const receivedAt = new Date(now).toISOString();
      const outcomes = messages.map((message) => state.ring.append(message, now, receivedAt));
      return appendedOf(outcomes, state.ring.currentSeq);
    });
    if (appended.accepted > 0)
      this.#announce({ kind: "channels", channelIds: messages.map(({ channelId }) => channelId) });
    return appended;
  }

  async read(agentId: string, query: ReadQuery): Promise<WindowRead> {
    return readWindow(this.#settled(), this.#tenant.origin, agentId, query);
  }

  async view(agentId: string, query: ViewQuery = {}): Promise<StoreView> {
    const { state, origin } = this.#tenant;
    const isYoung = state.settle() - origin.startedAt < this.#options.ttlMs;
    return {
      epoch: origin.epoch,
      earlierEpochs: origin.earlierEpochs,
      startedAt: isYoung ? origin.startedAt : undefined,
      stored: state.sessions.get(agentId, query.sessionKey ?? ""),
      ...readView(state, this.#parsed, agentId, query),
    };
  }

  async peek(channelIds: readonly string[], query: PeekQuery = {}): Promise<WindowMessage[]> {
    return peekAtChannels(this.#settled(), channelIds, query);
  }

  async associate(agentId: string, channelIds: readonly string[], tags: readonly string[]): Promise<Association> {
    const grants = await this.#change({ kind: "agent", agentId }, ({ registry }) =>
      registry.grant(agentId, channelIds, tags),
    );
    return { ...describeGrants(agentId, grants), epoch: this.#epoch };
  }

  async association(agentId: string): Promise<Association | undefined> {
    const snapshot = this.#tenant.state.registry.agents.get(agentId);
    return snapshot && { ...describeGrants(agentId, snapshot.grants), epoch: this.#epoch };
  }

  dissociate(agentId: string, channelIds?: readonly string[]): Promise<void> {
    return this.#change({ kind: "agent", agentId }, ({ registry }) => registry.revoke(agentId, channelIds));
  }

  deleteChannel(channelId: string): Promise<void> {
    return this.#change({ kind: "channels", channelIds: [channelId] }, (state) => state.deleteChannel(channelId));
  }

  async listAssociations(query: AgentListQuery): Promise<Page<AgentGrants>> {
    const { registry } = this.#tenant.state;
    const agents = query.channelId === undefined ? registry.agents : registry.readersOf(query.channelId);
    const matches = searchFor(query.search);
    const found = firstById(agents, query, (agentId) => matches(agentId));
    const items = found.map(([agentId, { grants }]) => describeGrants(agentId, grants));
    return { total: agents.size, epoch: this.#epoch, ...(await pageOfAssociations(items, query.limit)) };
  }

  async listChannels(query: ListQuery): Promise<Page<ChannelSummary>> {
    const { channels } = this.#settled().ring;
    const matches = searchFor(query.search);
    const found = firstById(channels, query, (channelId, { name }) => matches(channelId, name));
    const items = found.map(([, channel]) => this.#summarise(channel));
    return { total: channels.size, epoch: this.#epoch, ...(await pageOfChannels(items, query.limit)) };
  }

  async channelsOf(agentId: string): Promise<ChannelSummary[]> {
    const { ring, registry } = this.#settled();
    return (registry.agents.get(agentId)?.channelIds ?? []).map((id) =>
      this.#summarise(ring.channels.get(id) as Channel),
    );
  }

  async usage(): Promise<Usage> {
    const { ring, registry } = this.#settled();
    return { bytes: ring.bytes, agents: registry.agents.size, channels: ring.channels.size };
  }

  watch(listener: (change: Change) => void): void {
    this.#listeners.push(listener);
  }

  get #epoch(): string {
    return this.#tenant.origin.epoch;
  }

  #settled(): TenantState {
    this.#tenant.state.settle();
    return this.#tenant.state;
  }

  async #change<Result>(change: Change, make: (state: TenantState) => Result): Promise<Result> {
    const result = await this.#tenant.write(() => make(this.#settled()));
    this.#announce(change);
    return result;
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
      agentCount: this.#tenant.state.registry.readerCount(channel.id),
    };
  }
}
