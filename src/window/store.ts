import { randomBytes } from "node:crypto";
import type { AgentGrants, Association, ChannelSummary, Cursor } from "../protocol/types.ts";
import type { PreparedMessage } from "./message.ts";

export interface WindowBounds {
  channelCapacity: number;
  /** Per tenant, as counted by `messageCost` and `CHANNEL_COST`. */
  maxBytes: number;
  ttlMs: number;
}

export type LossCause = "capacity" | "bytes" | "expiry";

export interface StoreOptions extends WindowBounds {
  /** Told of messages that this process removed. */
  onLoss?: (cause: LossCause, count: number) => void;
  /** Milliseconds since 1970, in place of the store's own clock. */
  clock?: () => number;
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
  /** Numbers and stores the messages in order, each readable once this resolves. */
  append(messages: readonly PreparedMessage[]): Promise<Appended>;
  /** Creates no state for the agent, and consumes nothing. */
  read(agentId: string, query: ReadQuery): Promise<WindowRead>;
  associate(agentId: string, channelIds: readonly string[], tags: readonly string[]): Promise<Association>;
  association(agentId: string): Promise<Association | undefined>;
  /** Removes all of the agent's channels where `channelIds` is left out. */
  dissociate(agentId: string, channelIds?: readonly string[]): Promise<void>;
  deleteChannel(channelId: string): Promise<void>;
  /** A page is ordered by id, and is not atomic: it may mix states from the time of the call. */
  listAssociations(query: ListQuery): Promise<Page<AgentGrants>>;
  listChannels(query: ListQuery): Promise<Page<ChannelSummary>>;
  /** Rejects when the window cannot be used, so it doubles as the readiness probe. */
  usage(): Promise<Usage>;
  /** The listener hears of each change after it is readable, perhaps late or more often than needed. */
  watch(listener: (change: Change) => void): void;
}

export interface Appended {
  accepted: number;
  duplicates: number;
  currentWindowSeq: number;
}

export interface ReadQuery extends Cursor {
  limit: number;
  /** Asks for `channelIds`, which a remote store would otherwise not send. */
  withChannels?: boolean;
}

export interface WindowRead {
  /** Each message's JSON and a comma, oldest first. The bytes are shared: never write to them. */
  pieces: readonly Uint8Array[];
  channelIds: readonly string[];
  agentHasAssociation: boolean;
  cursorReset: boolean;
  lastEvictionWindowSeq: number;
  lastExpiredWindowSeq: number;
  lastWindowSeq: number;
  currentWindowSeq: number;
  /** Milliseconds since 1970, or 0 for none. */
  lastActivityMs: number;
  epoch: string;
}

export interface ListQuery {
  search?: string;
  after?: string;
  limit: number;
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

export function newEpoch(): string {
  return randomBytes(8).toString("hex");
}

export function unassociatedRead(epoch: string): WindowRead {
  return {
    pieces: [],
    channelIds: [],
    agentHasAssociation: false,
    cursorReset: false,
    lastEvictionWindowSeq: -1,
    lastExpiredWindowSeq: -1,
    lastWindowSeq: 0,
    currentWindowSeq: 0,
    lastActivityMs: 0,
    epoch,
  };
}
