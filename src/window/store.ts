import { randomBytes } from "node:crypto";
import type { Lineage } from "../protocol/cursor.ts";
import { LIMITS, type Limits } from "../protocol/limits.ts";
import type {
  AgentGrants,
  Association,
  ChannelSummary,
  ContextWindow,
  Cursor,
  WindowMessage,
} from "../protocol/types.ts";
import type { View } from "../protocol/view.ts";
import type { MessageJson, NewMessage } from "./message.ts";
import type { StoredSession, TurnStore } from "./turn-store.ts";

export interface WindowBounds {
  channelCapacity: number;
  /** Per tenant, as counted by their JSON, `overheadOf` and `CHANNEL_COST`. */
  maxBytes: number;
  ttlMs: number;
  /** How long a turn's text is kept. Without it there is no history. */
  historyMs?: number;
}

export type LossCause = "capacity" | "bytes" | "expiry";

export interface StoreOptions extends WindowBounds {
  /** Told of messages that this process removed. */
  onLoss?: (cause: LossCause, count: number) => void;
  /** Milliseconds since 1970, in place of the store's own clock. */
  clock?: () => number;
  limits?: Partial<Limits>;
}

export interface StoreLog {
  info(details: object, message: string): void;
  warn(details: object, message: string): void;
}

export interface WindowStore {
  /** The same name always gives the same window. Windows share nothing. */
  tenant(name: string): TenantWindow;
  close(): Promise<void>;
}

/**
 * One tenant's window. For every store:
 *
 * - Each operation is atomic, and sees every operation that resolved before it was called.
 * - Expiry is exact: no operation sees a message whose time is up, whether or not a sweep has run.
 * - Ids are canonical when they arrive here.
 * - A `Refusal` means that nothing changed, except `store_unavailable`, after which a write may have been applied.
 * - Under one epoch no number is ever given out twice.
 */
export interface TenantWindow {
  /** Resolves once an operation would wait neither for a load nor for a store that has just failed. */
  ready(): Promise<void>;
  /** Numbers and stores the messages in order, each readable once this resolves. */
  append(messages: readonly NewMessage[]): Promise<Appended>;
  /** Creates no state for the agent, and consumes nothing. */
  read(agentId: string, query: ReadQuery): Promise<WindowRead>;
  /** The same, as a turn needs it: the newest messages within the limits of a reply, and every pin. */
  view(agentId: string, query?: ViewQuery): Promise<StoreView>;
  /** For an admin: these channels' messages whoever may see them, newest first, within the limits of a reply. */
  peek(channelIds: readonly string[], query?: PeekQuery): Promise<WindowMessage[]>;
  readonly turns: TurnStore;
  associate(agentId: string, channelIds: readonly string[], tags: readonly string[]): Promise<Association>;
  association(agentId: string): Promise<Association | undefined>;
  /** Removes all of the agent's channels where `channelIds` is left out. */
  dissociate(agentId: string, channelIds?: readonly string[]): Promise<void>;
  /** Also erases the history that quotes it. */
  deleteChannel(channelId: string): Promise<void>;
  /** A page is ordered by id, and is not atomic: it may mix states from the time of the call. */
  listAssociations(query: AgentListQuery): Promise<Page<AgentGrants>>;
  listChannels(query: ListQuery): Promise<Page<ChannelSummary>>;
  /** In the order granted. */
  channelsOf(agentId: string): Promise<ChannelSummary[]>;
  /** Rejects when the window cannot be used, so it doubles as the readiness probe. */
  usage(): Promise<Usage>;
  /** The listener hears of each change after it is readable, perhaps late or more often than needed. */
  watch(listener: (change: Change) => void): void;
}

export interface Appended {
  accepted: number;
  duplicates: number;
  currentWindowSeq: number;
  /** One for each message. */
  outcomes: Outcome[];
}

export interface Outcome {
  /** For a duplicate, that of the copy which is held. */
  windowSeq: number;
  isDuplicate: boolean;
  warnings: string[];
}

/** How much a read may cost. */
export interface Effort {
  /** Reject with `TooHeavy` rather than go through more than this. */
  most?: ReadSize;
  /** Throws once the caller has hung up. A store that queues reads calls it before it starts one. */
  assertWanted?: () => void;
}

export interface ReadSize {
  /** A step is a channel, or a message that is looked at. */
  steps: number;
  bytes: number;
}

export class TooHeavy extends Error {}

export interface ViewQuery extends Effort {
  /** Leaves out the agent's other channels. */
  channelIds?: readonly string[];
  sessionKey?: string;
  withMembers?: boolean;
}

export interface PeekQuery extends Effort {
  onlyTargeted?: boolean;
}

export interface StoreView extends View, Lineage {
  epoch: string;
  /** The highest number on the view's channels. */
  lastWindowSeq: number;
  /** When the history began, if messages from before then would not have expired yet. */
  startedAt: number | undefined;
  /** The session that the query named, also for an unassociated agent. */
  stored: StoredSession | undefined;
}

export interface ReadQuery extends Cursor, Effort {
  limit: number;
  /** Asks for `channelIds`, which a remote store would otherwise not send. */
  withChannels?: boolean;
}

export interface WindowRead extends Omit<ContextWindow, "messages"> {
  /** Oldest first. */
  messages: readonly MessageJson[];
  channelIds: readonly string[];
}

/** The room for messages in a reply, with a byte between each two. The rest is for the fields around them. */
export const REPLY_MESSAGE_BYTES = LIMITS.replyBytes - 512;

export interface ListQuery {
  search?: string;
  after?: string;
  limit: number;
}

export interface AgentListQuery extends ListQuery {
  /** Lists, and counts, only this channel's readers. */
  channelId?: string;
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
  total: number;
  epoch: string;
}

export interface Usage {
  bytes: number;
  agents: number;
  channels: number;
}

export type Change =
  /** These channels got a message or were deleted. */
  | { kind: "channels"; channelIds: readonly string[] }
  /** This agent's grants changed. */
  | { kind: "agent"; agentId: string }
  /** Anything may have changed. */
  | { kind: "unknown" };

export function appendedOf(outcomes: Outcome[], currentWindowSeq: number): Appended {
  const duplicates = outcomes.filter(({ isDuplicate }) => isDuplicate).length;
  return { accepted: outcomes.length - duplicates, duplicates, currentWindowSeq, outcomes };
}

export function newEpoch(): string {
  return randomBytes(8).toString("hex");
}

/** The Java original writes "none" without milliseconds. */
export function activityTime(ms: number): string {
  return ms === 0 ? "1970-01-01T00:00:00Z" : new Date(ms).toISOString();
}

export function unassociatedRead(epoch: string): WindowRead {
  return {
    messages: [],
    channelIds: [],
    agentHasAssociation: false,
    cursorReset: false,
    lastEvictionWindowSeq: -1,
    lastExpiredWindowSeq: -1,
    lastWindowSeq: 0,
    currentWindowSeq: 0,
    lastChannelActivity: activityTime(0),
    epoch,
  };
}
