import { LRUCache } from "lru-cache";
import { LIMITS } from "../../protocol/limits.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import { decodeMessage, messageForViews, parsedBytes } from "../../window/message.ts";
import {
  activityTime,
  type PeekQuery,
  REPLY_MESSAGE_BYTES,
  type ReadQuery,
  type ReadSize,
  type StoreView,
  TooHeavy,
  unassociatedRead,
  type ViewQuery,
  type WindowRead,
} from "../../window/store.ts";
import type { Argument } from "./link.ts";
import { jsonOf } from "./stored-message.ts";
import type { TenantScripts } from "./tenant-scripts.ts";
import { type SessionRow, sessionIn } from "./valkey-turns.ts";

// The header of each script describes its result.
type ReadRow = [Buffer[][], Buffer[], number, number, number, number, number, number];
type ChannelRow = [Buffer, Buffer, Buffer, number, number, number, number];
type ViewRow = [Buffer, Buffer[][], number, number, number, Buffer[], ChannelRow[], SessionRow];

interface Sized {
  message: WindowMessage;
  bytes: number;
}

/** An agent's last view. The store says on each read whether it still holds, and which of its messages are gone. */
interface KnownView {
  stamp: string;
  seq: number;
  held: Sized[];
  bytes: number;
}

/** What a known view takes in memory without its key and messages. */
const VIEW_BYTES = 600;

export type ViewCache = LRUCache<string, KnownView>;

export function createViewCache(maxSize: number): ViewCache {
  const sizeCalculation = ({ held }: KnownView, key: string) =>
    held.reduce((sum, { message, bytes }) => sum + parsedBytes(message, bytes), VIEW_BYTES + 2 * key.length);
  return new LRUCache({ maxSize, sizeCalculation });
}

export class ValkeyReads {
  readonly #scripts: TenantScripts;
  readonly #tenant: string;
  readonly #views: ViewCache;
  readonly #ttlMs: number;

  constructor(scripts: TenantScripts, tenant: string, views: ViewCache, ttlMs: number) {
    this.#scripts = scripts;
    this.#tenant = tenant;
    this.#views = views;
    this.#ttlMs = ttlMs;
  }

  async window(agentId: string, query: ReadQuery): Promise<WindowRead> {
    const { since, limit, withChannels, most, assertWanted } = query;
    const args = [agentId, since, query.epoch ?? "", withChannels ? 1 : 0, ...boundsOf(limit, most)];
    const lane = withChannels ? "waitingRead" : "read";
    const { epoch, result } = await this.#scripts.run<ReadRow | 0>("read", args, lane, assertWanted);
    if (result === 0) return unassociatedRead(epoch);
    const [pages, channelIds, reset, lastEvicted, lastExpired, lastWindowSeq, currentWindowSeq, lastActivityMs] =
      result;
    return {
      messages: pages.flat().reverse().map(jsonOf),
      channelIds: channelIds.map(String),
      lastEvictionWindowSeq: lastEvicted,
      lastWindowSeq,
      currentWindowSeq,
      agentHasAssociation: true,
      lastChannelActivity: activityTime(lastActivityMs),
      lastExpiredWindowSeq: lastExpired,
      epoch,
      cursorReset: reset === 1,
    };
  }

  async peek(channelIds: readonly string[], query: PeekQuery): Promise<WindowMessage[]> {
    const args = [query.onlyTargeted ? 1 : 0, ...boundsOf(LIMITS.replyMessages.max, query.most), ...channelIds];
    const { result } = await this.#scripts.run<Buffer[][]>("peek", args, "read", query.assertWanted);
    return result.flat().map((stored) => decodeMessage(jsonOf(stored)));
  }

  async view(agentId: string, query: ViewQuery): Promise<StoreView> {
    const { channelIds, sessionKey = "", most, assertWanted } = query;
    const key = JSON.stringify([this.#tenant, agentId, channelIds]);
    const known = this.#views.get(key);
    // A view seldom shrinks much between two reads, so this spares the store a try in vain.
    if (known && exceeds(known, most)) throw new TooHeavy();
    const limit = LIMITS.replyMessages.max;
    const args = [agentId, sessionKey, known?.stamp ?? "", known?.seq ?? 0, ...boundsOf(limit, most)];
    args.push(...(channelIds ? ["listed", ...channelIds] : ["all"]));
    const { epoch, start, result } = await this.#scripts.run<ViewRow>("view", args, "view", assertWanted);
    const [stampBytes, pages, lastCut, seq, now, tagBytes, rows, session] = result;

    const stamp = stampBytes.toString();
    const oldestHeld = new Map(rows.map((row) => [row[0].toString(), row[6]]));
    const isHeld = ({ message: { channelId, windowSeq, pinnedUntil } }: Sized) =>
      oldestHeld.has(channelId) && (pinnedUntil !== undefined || windowSeq >= Number(oldestHeld.get(channelId)));
    const kept = known?.stamp === stamp ? known.held.filter(isHeld) : [];
    const arrived = pages.flat().map((stored) => ({ message: messageForViews(jsonOf(stored)), bytes: stored.length }));
    const held = kept.concat(arrived.sort((a, b) => a.message.windowSeq - b.message.windowSeq));
    const bytes = held.reduce((sum, each) => sum + each.bytes, 0);

    // Only the store can say where a view that is too large must be cut.
    const isWhole = lastCut < 0 && held.length <= limit && bytes <= REPLY_MESSAGE_BYTES;
    const current = { stamp, seq, held, bytes };
    if (isWhole) this.#views.set(key, current);
    else this.#views.delete(key);
    if (!isWhole && known?.stamp === stamp) return this.view(agentId, query);
    if (exceeds(current, most)) throw new TooHeavy();

    const tags = tagBytes.map(String);
    return {
      channels: rows.map(([channelId, name, places, , lastEvicted, lastExpired]) => ({
        channelId: channelId.toString(),
        channelName: name.toString() || null,
        tags: tagsAt(places, tags),
        lastEvicted: Math.max(lastEvicted, lastCut),
        lastExpired,
      })),
      messages: held.map(({ message }) => message),
      currentWindowSeq: seq,
      lastWindowSeq: Math.max(0, ...rows.map((row) => row[3])),
      epoch,
      startedAt: now - start < this.#ttlMs ? start : undefined,
      stored: sessionIn(session),
    };
  }
}

/** An agent's record has one byte for each tag on a channel: its place among the agent's tags, from 1. */
export function tagsAt(places: Iterable<number>, tags: string[]): string[] {
  return Array.from(places, (place) => tags[place - 1] ?? "");
}

function boundsOf(limit: number, most?: ReadSize): Argument[] {
  const unbounded = Number.MAX_SAFE_INTEGER;
  return [limit, REPLY_MESSAGE_BYTES, most?.steps ?? unbounded, most?.bytes ?? unbounded];
}

function exceeds({ held, bytes }: KnownView, most?: ReadSize): boolean {
  return most !== undefined && (held.length > most.steps || bytes > most.bytes);
}
