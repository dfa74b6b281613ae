import type { WindowMessage } from "../../protocol/types.ts";
import { CHANNEL_COST } from "../message.ts";
import type { LossCause, Rules } from "../options.ts";
import type { Head, RecordChange } from "../records.ts";
import { type Activity, agentTable, aliasKey, channelTable } from "./agents.ts";
import { embeddingTable, type Held, messageTable, type Receipt } from "./messages.ts";
import { type ParsedMessages, parseMessage } from "./parsed-messages.ts";
import { filesTable, historyTable, sessionTable } from "./sessions.ts";
import { Journal, Table } from "./table.ts";

/** The key of a kind that has one record. */
export const ONLY = "0";

export interface Counter {
  /** The last number given to a message, and its time. */
  readonly seq: number;
  readonly at: number;
  /** The last number given to a session's revision or an entry of the history. Earlier formats lack it, and the next. */
  readonly place?: number;
  /** How often something was erased. A text that was made before an erasure must not be recorded after it. */
  readonly erasures?: number;
}

export interface LineageRecord {
  readonly epoch: string;
  /** When the history began. */
  readonly startedAt: number;
  /** The epochs that this one continues, each with its last number. */
  readonly earlierEpochs: readonly [string, number][];
  /** When this epoch began, unless it is the first. */
  readonly gapAt?: number;
}

export interface Usage {
  readonly bytes: number;
  readonly agents: number;
  readonly channels: number;
  /** Messages that wait for the model. */
  readonly unembedded: number;
}

/** All of one tenant's records, indexed. The rules that change them are functions of this. */
export class TenantState {
  readonly journal = new Journal();
  readonly lineages = new Table<LineageRecord>("lineage", this.journal, {});
  readonly counters = new Table<Counter>("counter", this.journal, {});
  /** Lets a replica report on a tenant that it has not loaded. */
  readonly usages = new Table<Usage>("usage", this.journal, {});
  readonly channels = channelTable(this.journal);
  readonly agents = agentTable(this.journal);
  readonly activities = new Table<Activity>("activity", this.journal, {});
  readonly receipts = new Table<Receipt>("receipt", this.journal, {});
  readonly sessions = sessionTable(this.journal);
  readonly history = historyTable(this.journal);
  readonly files = filesTable(this.journal);
  readonly messages: ReturnType<typeof messageTable>;
  readonly embeddings: ReturnType<typeof embeddingTable>;
  readonly rules: Rules;
  /** The store's point that the rows stand for, apart from what is in the journal. */
  head: Head = { epoch: "", version: 0 };
  /** The time of the current round, in milliseconds since 1970. */
  now = 0;
  /** What the changes in the journal have pushed out. */
  losses: LossCause[] = [];
  /** Trimming stops at this many losses, and leaves the rest for another round. */
  mostLosses = Infinity;
  readonly #parsed: ParsedMessages;
  readonly #tables: Map<string, Table<unknown>>;

  constructor(rules: Rules, parsed: ParsedMessages) {
    this.rules = rules;
    this.#parsed = parsed;
    this.messages = messageTable(this.journal, { add() {}, remove: (held) => parsed.drop(held) });
    this.embeddings = embeddingTable(this.journal, rules.modelId);
    const tables = Object.values(this).filter((field) => field instanceof Table);
    this.#tables = new Map(tables.map((table) => [table.kind, table]));
  }

  get counter(): Counter {
    return this.counters.get(ONLY) ?? { seq: 0, at: 0 };
  }

  get lineage(): LineageRecord {
    return this.lineages.get(ONLY) as LineageRecord;
  }

  /** What the messages count against the byte bound. */
  get bytes(): number {
    const { bytes, byChannel } = this.messages.index;
    return bytes.value + byChannel.size * CHANNEL_COST;
  }

  get mayLoseMore(): boolean {
    return this.losses.length < this.mostLosses;
  }

  get usage(): Usage {
    const { bytes, agents, channels, messages, embeddings } = this;
    const unembedded = this.rules.modelId === undefined ? 0 : messages.size - embeddings.index.ofThisModel.value;
    return { bytes, agents: agents.size, channels: channels.size, unembedded };
  }

  count(change: Partial<Counter>): void {
    this.counters.set(ONLY, { ...this.counter, ...change });
  }

  /** Takes in what a store hands over. */
  apply(changes: readonly RecordChange[]): void {
    for (const [kind, key, json] of changes) {
      const table = this.#tables.get(kind);
      table?.set(key, json === undefined ? undefined : table.codec.decode(json));
    }
  }

  /** Qhorus calls most senders people, so the id of an associated agent overrules what a message claims. */
  isFromAgent({ senderId, channelId }: Pick<Held, "senderId" | "channelId">): boolean {
    const { agents } = this;
    return Boolean(agents.get(senderId) ?? agents.index.byAlias.of(aliasKey(channelId, `instance:${senderId}`)).first);
  }

  isFromPerson(held: Held): boolean {
    return held.claimsPerson && !this.isFromAgent(held);
  }

  /** The message as rules and briefings take it. */
  parse(held: Held): WindowMessage {
    return this.#parsed.of(held, this.isFromPerson(held));
  }

  /** For an owner's look at many messages, which must not take the cache from the turns. */
  parseUncached(held: Held): WindowMessage {
    return parseMessage(held, this.isFromPerson(held));
  }

  /** Lets go of what the process keeps for this state outside of it. */
  release(): void {
    for (const held of this.messages.rows()) this.#parsed.drop(held);
  }
}
