import type { AgentGrants, Association, ChannelSummary, PostRequest, WindowMessage } from "../protocol/types.ts";
import { admit, type Outcome } from "./admission.ts";
import { type Embedded, keepVectors, unembeddedIn } from "./embeddings.ts";
import { eraseChannel, eraseMessage } from "./erasure.ts";
import { describeGrants, grant, revoke } from "./grants.ts";
import { type AgentListQuery, type ListQuery, listAssociations, listChannels, type Page } from "./lists.ts";
import type { NewMessage } from "./message.ts";
import type { Rules } from "./options.ts";
import { type ReadQuery, readWindow, type WindowRead } from "./reads.ts";
import type { TenantRecords } from "./records.ts";
import { trim, unpin } from "./retention.ts";
import { Rounds } from "./rounds.ts";
import { postAs } from "./speaking/posting.ts";
import type { Agent } from "./state/agents.ts";
import type { ParsedMessages } from "./state/parsed-messages.ts";
import { ONLY, type TenantState, type Usage } from "./state/state.ts";
import type { News } from "./topics.ts";
import { Turns } from "./turns.ts";
import { type ViewQuery, viewOf, type WindowView } from "./view.ts";
import { claimWake, type WakeClaim } from "./waking.ts";

export interface Appended {
  accepted: number;
  duplicates: number;
  currentWindowSeq: number;
  /** One for each message. */
  outcomes: Outcome[];
}

const BACKGROUND = { isBackground: true };
const ERASING = { frees: true, erases: true };

/**
 * One tenant's window. On every store, and across replicas:
 *
 * - Each operation is atomic, and sees every operation that resolved before it was called.
 * - Expiry is exact: no operation sees a message whose time is up, whether or not a sweep has run.
 * - Ids are canonical when they arrive here.
 * - A `Refusal` means that nothing changed, except `store_unavailable`, after which a write may have been applied.
 * - Under one epoch no number is ever given out twice.
 */
export class TenantWindow {
  readonly turns: Turns;
  /** For the `Windows` that holds this one, and for `inspection/`, which only reads. */
  readonly rounds: Rounds;
  readonly #records: TenantRecords;
  readonly #listeners: ((news: News) => void)[] = [];

  constructor(records: TenantRecords, isShared: boolean, rules: Rules, parsed: ParsedMessages) {
    this.#records = records;
    this.rounds = new Rounds(records, isShared, rules, parsed, (news) => {
      for (const listener of this.#listeners) listener(news);
    });
    this.turns = new Turns(this.rounds);
  }

  /** Resolves once an operation would wait neither for a load nor for a store that has just failed. */
  async ready(): Promise<void> {
    if (!this.rounds.isReady) await this.rounds.read(() => {});
  }

  /** The listener hears of each change once it is readable, perhaps late or more often than needed. */
  watch(listener: (news: News) => void): void {
    this.#listeners.push(listener);
  }

  /** Numbers and stores the messages in order, all or none. */
  append(messages: readonly NewMessage[]): Promise<Appended> {
    const bytes = messages.reduce((sum, { content }) => sum + content.length, 0);
    const work = (state: TenantState) => {
      const outcomes = messages.map((message) => admit(state, message));
      const duplicates = outcomes.filter(({ isDuplicate }) => isDuplicate).length;
      return { accepted: outcomes.length - duplicates, duplicates, currentWindowSeq: state.counter.seq, outcomes };
    };
    return this.rounds.write(work, { bytes });
  }

  /** Creates no state for the agent, and consumes nothing. */
  read(agentId: string, query: ReadQuery): Promise<WindowRead> {
    return this.rounds.read((state) => readWindow(state, agentId, query));
  }

  view(agentId: string, query?: ViewQuery): Promise<WindowView> {
    return this.rounds.read((state) => viewOf(state, agentId, query));
  }

  post(agentId: string, request: PostRequest): Promise<ReturnType<typeof postAs>> {
    return this.rounds.write((state) => postAs(state, agentId, request), { bytes: request.content.length });
  }

  claimWake(agentId: string, channelIds?: readonly string[]): Promise<WakeClaim> {
    return this.rounds.write((state) => claimWake(state, agentId, channelIds));
  }

  associate(agentId: string, channelIds: readonly string[], tags: readonly string[]): Promise<Association> {
    return this.rounds.write((state) => associationOf(state, grant(state, agentId, channelIds, tags)));
  }

  association(agentId: string): Promise<Association | undefined> {
    return this.rounds.read((state) => {
      const agent = state.agents.get(agentId);
      return agent && associationOf(state, agent);
    });
  }

  /** Removes all of the agent's channels where `channelIds` is left out. */
  dissociate(agentId: string, channelIds?: readonly string[]): Promise<void> {
    return this.rounds.write((state) => revoke(state, agentId, channelIds), { frees: true });
  }

  /** Also erases the history that quotes it. */
  deleteChannel(channelId: string): Promise<void> {
    return this.rounds.write((state) => eraseChannel(state, channelId), ERASING);
  }

  /** Gives false if neither the window nor the history held it. */
  erase(windowSeq: number): Promise<boolean> {
    return this.rounds.write((state) => eraseMessage(state, windowSeq), ERASING);
  }

  /** Gives false if no such message is held. */
  unpin(windowSeq: number): Promise<boolean> {
    const work = (state: TenantState) => {
      const held = state.messages.get(windowSeq);
      if (!held) return false;
      unpin(state, held);
      trim(state, [held.channelId]);
      return true;
    };
    return this.rounds.write(work, { frees: true });
  }

  listAssociations(query: AgentListQuery): Promise<Page<AgentGrants>> {
    return this.rounds.read((state) => listAssociations(state, query));
  }

  listChannels(query: ListQuery): Promise<Page<ChannelSummary>> {
    return this.rounds.read((state) => listChannels(state, query));
  }

  /** Gives nothing for a tenant that this replica has not loaded. */
  async unembedded(limit: number): Promise<WindowMessage[]> {
    return this.rounds.isLoaded ? this.rounds.read((state) => unembeddedIn(state, limit), BACKGROUND) : [];
  }

  keepVectors(embedded: readonly Embedded[]): Promise<void> {
    return this.rounds.write((state) => {
      for (const each of embedded) keepVectors(state, each);
    });
  }

  /** Rejects when the window cannot be used, so it doubles as the readiness probe. It loads no tenant that has been used. */
  async usage(): Promise<Usage> {
    const noted = this.rounds.isLoaded ? undefined : await this.#records.get("usage", ONLY);
    return noted ? JSON.parse(noted) : this.rounds.read((state) => state.usage, BACKGROUND);
  }
}

function associationOf({ lineage }: TenantState, agent: Agent): Association {
  return { ...describeGrants(agent), epoch: lineage.epoch };
}
