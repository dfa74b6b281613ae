import { LIMITS, type Limits } from "../../protocol/limits.ts";
import type { AgentGrants, Association, ChannelSummary, WindowMessage } from "../../protocol/types.ts";
import { NOT_PINNED, NOT_REPLACING } from "../../window/admission.ts";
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
import type { News } from "./news.ts";
import { appendArguments } from "./stored-message.ts";
import type { TenantScripts } from "./tenant-scripts.ts";
import { tagsAt, type ValkeyReads } from "./valkey-reads.ts";
import { ValkeyTurns } from "./valkey-turns.ts";

/** How many ids one step of a search goes through. */
const SEARCH_STEP = 1000;

// The header of each script describes its result.
type AgentRow = [agentId: Buffer, channelIds: Buffer[], tags: Buffer[], held: Buffer[]];
type ChannelRow = [Buffer, Buffer, number, number, number, number, number, number];
type OutcomeRow = [number, number, number, number];
type Totals = Pick<Page<unknown>, "total" | "epoch">;

export class ValkeyWindow implements TenantWindow {
  readonly turns: ValkeyTurns;
  readonly #reads: ValkeyReads;
  readonly #scripts: TenantScripts;
  readonly #news: News;
  readonly #capacity: number;
  readonly #limits: Limits;

  constructor(scripts: TenantScripts, reads: ValkeyReads, news: News, options: StoreOptions) {
    this.turns = new ValkeyTurns(scripts, options);
    this.#reads = reads;
    this.#limits = { ...LIMITS, ...options.limits };
    this.#scripts = scripts;
    this.#news = news;
    this.#capacity = options.channelCapacity;
  }

  async ready(): Promise<void> {}

  async append(messages: readonly NewMessage[]): Promise<Appended> {
    const args = [LIMITS.pinsPerChannel, LIMITS.lateCopyDepth, ...messages.flatMap(appendArguments)];
    const [currentWindowSeq, rows] = (await this.#scripts.run<[number, OutcomeRow[]]>("append", args, "write")).result;
    const outcomes = rows.map(([windowSeq, duplicate, unpinned, unreplaced]) => ({
      windowSeq,
      isDuplicate: duplicate === 1,
      warnings: [...(unreplaced ? [NOT_REPLACING] : []), ...(unpinned ? [NOT_PINNED] : [])],
    }));
    return appendedOf(outcomes, currentWindowSeq);
  }

  read(agentId: string, query: ReadQuery): Promise<WindowRead> {
    return this.#reads.window(agentId, query);
  }

  view(agentId: string, query: ViewQuery = {}): Promise<StoreView> {
    return this.#reads.view(agentId, query);
  }

  peek(channelIds: readonly string[], query: PeekQuery = {}): Promise<WindowMessage[]> {
    return this.#reads.peek(channelIds, query);
  }

  async associate(agentId: string, channelIds: readonly string[], tags: readonly string[]): Promise<Association> {
    const { channelsPerAgent, tagsPerAgent, agentsPerTenant, grantsPerTenant } = this.#limits;
    const limits = [channelsPerAgent, tagsPerAgent, agentsPerTenant, grantsPerTenant];
    const args = [agentId, ...limits, tags.length, ...tags, ...channelIds];
    const { epoch, result } = await this.#scripts.run<AgentRow>("associate", args);
    return { ...grantsIn(result), epoch };
  }

  async association(agentId: string): Promise<Association | undefined> {
    const { epoch, result } = await this.#scripts.run<[AgentRow]>("describe-agents", [agentId]);
    const grants = grantsIn(result[0]);
    return grants.channelIds.length > 0 ? { ...grants, epoch } : undefined;
  }

  async dissociate(agentId: string, channelIds?: readonly string[]): Promise<void> {
    await this.#scripts.run("dissociate", channelIds ? [agentId, "listed", ...channelIds] : [agentId, "all"]);
  }

  async deleteChannel(channelId: string): Promise<void> {
    const { result: isClean } = await this.#scripts.run<number>("delete-channel", [channelId]);
    if (!isClean) await this.#scripts.run("sweep");
  }

  async listAssociations(query: AgentListQuery): Promise<Page<AgentGrants>> {
    const totals = { total: 0, epoch: "" };
    return { ...(await pageOfAssociations(this.#matchingAgents(query, totals), query.limit)), ...totals };
  }

  async listChannels(query: ListQuery): Promise<Page<ChannelSummary>> {
    const totals = { total: 0, epoch: "" };
    return { ...(await pageOfChannels(this.#matchingChannels(query, totals), query.limit)), ...totals };
  }

  async channelsOf(agentId: string): Promise<ChannelSummary[]> {
    const { result } = await this.#scripts.run<[number, ChannelRow[]]>("list-channels", ["", 0, agentId]);
    return result[1].map((row) => this.#summarise(row));
  }

  async usage(): Promise<Usage> {
    const [bytes, agents, channels] = (await this.#scripts.run<[number, number, number]>("usage")).result;
    return { bytes, agents, channels };
  }

  watch(listener: (change: Change) => void): void {
    this.#news.watch(listener);
  }

  async *#matchingAgents(query: AgentListQuery, totals: Totals): AsyncGenerator<AgentGrants> {
    const matches = searchFor(query.search);
    for await (const rows of this.#scan<Buffer>("list-agents", query, totals, String)) {
      const agentIds = rows.map(String).filter((agentId) => matches(agentId));
      while (agentIds.length > 0) {
        const { result } = await this.#scripts.run<AgentRow[]>("describe-agents", agentIds.slice(0, query.limit + 1));
        agentIds.splice(0, result.length);
        yield* result.map(grantsIn).filter((agent) => agent.channelIds.length > 0);
      }
    }
  }

  async *#matchingChannels(query: ListQuery, totals: Totals): AsyncGenerator<ChannelSummary> {
    const matches = searchFor(query.search);
    for await (const rows of this.#scan<ChannelRow>("list-channels", query, totals, (row) => String(row[0]))) {
      yield* rows
        .map((row) => this.#summarise(row))
        .filter((channel) => matches(channel.channelId, channel.channelName));
    }
  }

  /** Searching happens here and not in Lua, which cannot fold the case of other scripts than Latin. */
  async *#scan<Row>(
    script: "list-agents" | "list-channels",
    query: AgentListQuery,
    totals: Totals,
    idOf: (row: Row) => string,
  ): AsyncGenerator<Row[]> {
    const step = query.search ? SEARCH_STEP : query.limit + 1;
    for (let after = query.after ?? ""; ; ) {
      const { epoch, result } = await this.#scripts.run<[number, Row[]]>(script, [after, step, query.channelId ?? ""]);
      const [total, rows] = result;
      Object.assign(totals, { total, epoch });
      yield rows;
      const last = rows[step - 1];
      if (last === undefined) return;
      after = idOf(last);
    }
  }

  #summarise(row: ChannelRow): ChannelSummary {
    const [channelId, name, messageCount, lastSeq, lastActivityMs, lastEvicted, lastExpired, agentCount] = row;
    return {
      channelId: channelId.toString(),
      channelName: name.toString() || null,
      messageCount,
      capacity: this.#capacity,
      lastActivity: lastSeq === 0 ? null : new Date(lastActivityMs).toISOString(),
      lastEvictionWindowSeq: lastEvicted,
      lastExpiredWindowSeq: lastExpired,
      agentCount,
    };
  }
}

function grantsIn([agentId, channelIds, tagBytes, held]: AgentRow): AgentGrants {
  const tags = tagBytes.map(String);
  const grants = channelIds.map((channelId, index) => ({
    channelId: channelId.toString(),
    tags: tagsAt(held[index] ?? [], tags),
  }));
  return describeGrants(agentId.toString(), grants);
}
