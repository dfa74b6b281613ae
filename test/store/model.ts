import type { QhorusEvent } from "../../src/protocol/types.ts";
import { CHANNEL_COST, encodeMessage, overheadOf } from "../../src/window/message.ts";
import type { WindowBounds } from "../../src/window/store.ts";
import { prepared } from "./handle.ts";

export interface Held extends QhorusEvent {
  seq: number;
  at: number;
  cost: number;
}

/** The window's rules, written as plainly as possible, with no care for speed. */
export class Model {
  seq = 0;
  messages: Held[] = [];
  grants = new Map<string, Map<string, Set<string>>>();
  marks = new Map<string, { last: number; at: number; evicted: number; expired: number }>();
  now: number;
  bounds: WindowBounds;

  constructor(bounds: WindowBounds, now: number) {
    this.bounds = bounds;
    this.now = now;
  }

  get bytes() {
    const filled = new Set(this.messages.map((m) => m.channelId)).size;
    return this.messages.reduce((sum, m) => sum + m.cost, filled * CHANNEL_COST);
  }

  on(channelId: string) {
    return this.messages.filter((m) => m.channelId === channelId);
  }

  readersOf(channelId: string) {
    return [...this.grants].filter(([, channels]) => channels.has(channelId)).map(([agentId]) => agentId);
  }

  mayRead(agentId: string, { channelId, target, senderId }: Held) {
    const tags = this.grants.get(agentId)?.get(channelId);
    if (!tags) return false;
    return (
      !target || senderId === agentId || [agentId, `instance:${agentId}`, ...tags].includes(target) || tags.has("*")
    );
  }

  advance(ms: number) {
    this.now += ms;
    for (const m of this.messages.filter(({ at }) => this.now - at >= this.bounds.ttlMs)) this.lose(m, "expired");
  }

  /** Gives the stored message, or nothing for a duplicate. */
  ingest(event: QhorusEvent) {
    const copy = this.on(event.channelId).findLast((m) => event.messageId != null && m.messageId === event.messageId);
    if (copy && copy.content === event.content && copy.target === event.target) return undefined;
    const message = prepared(event);
    const size = encodeMessage({
      ...message,
      windowSeq: ++this.seq,
      receivedAt: new Date(this.now).toISOString(),
    }).length;
    const held = { ...event, seq: this.seq, at: this.now, cost: size + overheadOf(message) };
    this.messages.push(held);
    this.marks.set(event.channelId, {
      evicted: -1,
      expired: -1,
      ...this.marks.get(event.channelId),
      last: this.seq,
      at: this.now,
    });
    for (const m of this.on(event.channelId).slice(0, -this.bounds.channelCapacity)) this.lose(m, "evicted");
    while (this.bytes > this.bounds.maxBytes) this.lose(this.messages[0], "evicted");
    return held;
  }

  associate(agentId: string, channelIds: string[], tags: string[]) {
    const channels = this.grants.get(agentId) ?? new Map();
    for (const id of channelIds) channels.set(id, new Set([...(channels.get(id) ?? []), ...tags]));
    this.grants.set(agentId, channels);
  }

  dissociate(agentId: string, channelIds?: string[]) {
    const channels = this.grants.get(agentId) ?? new Map();
    for (const id of channelIds ?? [...channels.keys()]) channels.delete(id);
    if (channels.size === 0) this.grants.delete(agentId);
    this.forgetUnused();
  }

  deleteChannel(channelId: string) {
    this.messages = this.messages.filter((m) => m.channelId !== channelId);
    for (const agentId of this.readersOf(channelId)) this.dissociate(agentId, [channelId]);
    this.forgetUnused();
  }

  read(agentId: string, askedSince: number, isOtherEpoch: boolean, limit: number) {
    const channelIds = [...(this.grants.get(agentId)?.keys() ?? [])];
    const isAssociated = channelIds.length > 0;
    const cursorReset = isAssociated && (isOtherEpoch || askedSince > this.seq);
    const since = cursorReset || !isAssociated ? 0 : askedSince;
    const marks = channelIds.flatMap((id) => this.marks.get(id) ?? []);
    const visible = this.messages.filter((m) => m.seq > since && this.mayRead(agentId, m));
    const at = Math.max(0, ...marks.map((m) => m.at));
    return {
      messages: visible.slice(-limit).map((m) => [m.seq, m.channelId, m.content, new Date(m.at).toISOString()]),
      lastEvictionWindowSeq: Math.max(
        -1,
        ...marks.map((m) => m.evicted),
        ...visible.slice(0, -limit).map((m) => m.seq),
      ),
      lastExpiredWindowSeq: Math.max(-1, ...marks.map((m) => m.expired)),
      lastWindowSeq: Math.max(since, ...marks.map((m) => m.last)),
      currentWindowSeq: isAssociated ? this.seq : 0,
      lastChannelActivity: at ? new Date(at).toISOString() : "1970-01-01T00:00:00Z",
      agentHasAssociation: isAssociated,
      cursorReset,
    };
  }

  channelIds() {
    return [
      ...new Set([...this.marks.keys(), ...[...this.grants.values()].flatMap((channels) => [...channels.keys()])]),
    ].sort();
  }

  lose(message: Held, how: "evicted" | "expired") {
    this.messages = this.messages.filter((m) => m !== message);
    Object.assign(this.marks.get(message.channelId), { [how]: message.seq });
    this.forgetUnused();
  }

  forgetUnused() {
    for (const id of this.marks.keys()) if (this.on(id).length + this.readersOf(id).length === 0) this.marks.delete(id);
  }
}
