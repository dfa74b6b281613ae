import type { QhorusEvent } from "../../src/protocol/types.ts";
import { CHANNEL_COST, encodeMessage, overheadOf } from "../../src/window/message.ts";
import type { WindowBounds } from "../../src/window/options.ts";
import { prepared } from "./handle.ts";

export interface Held extends QhorusEvent {
  seq: number;
  at: number;
  cost: number;
  isErased?: boolean;
  /** The agents that were woken for it, and those whose confirmed turn has shown it. */
  woke: Set<string>;
  shownTo: Set<string>;
}

const bytesOf = (messages: Held[]) =>
  messages.reduce((sum, m) => sum + m.cost + (m.pinnedUntil ? `,"pinnedUntil":"${m.pinnedUntil}"`.length : 0), 0);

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

  copy(): Model {
    return Object.assign(new Model(this.bounds, this.now), structuredClone({ ...this }));
  }

  get bytes() {
    const filled = new Set(this.messages.map((m) => m.channelId)).size;
    return bytesOf(this.messages) + filled * CHANNEL_COST;
  }

  on(channelId: string) {
    return this.messages.filter((m) => m.channelId === channelId);
  }

  readersOf(channelId: string) {
    return [...this.grants].filter(([, channels]) => channels.has(channelId)).map(([agentId]) => agentId);
  }

  namesOf(agentId: string, channelId: string) {
    const tags = this.grants.get(agentId)?.get(channelId) ?? [];
    return [agentId, ...[...tags].flatMap((tag) => /^instance:(.*)/.exec(tag)?.[1] ?? [])];
  }

  wrote(agentId: string, { channelId, senderId }: Held) {
    return this.namesOf(agentId, channelId).includes(senderId);
  }

  mayRead(agentId: string, held: Held) {
    const tags = this.grants.get(agentId)?.get(held.channelId);
    if (!tags) return false;
    const targets = [...this.namesOf(agentId, held.channelId), `instance:${agentId}`, ...tags];
    return !held.target || this.wrote(agentId, held) || targets.includes(held.target) || tags.has("*");
  }

  get pins() {
    return this.messages.filter((m) => m.pinnedUntil);
  }

  advance(ms: number) {
    this.now += ms;
    for (const m of this.pins) if (Date.parse(m.pinnedUntil) <= this.now) m.pinnedUntil = undefined;
    this.trim();
  }

  trim() {
    const ordinary = () => this.messages.filter((m) => !m.pinnedUntil);
    for (const m of ordinary().filter(({ at }) => this.now - at >= this.bounds.ttlMs)) this.lose(m, "expired");
    for (const channelId of this.channelIds()) {
      const held = ordinary().filter((m) => m.channelId === channelId);
      for (const m of held.slice(0, -this.bounds.channelCapacity)) this.lose(m, "evicted");
    }
    while (this.bytes > this.bounds.maxBytes) this.lose(ordinary()[0], "evicted");
  }

  /** Gives the stored message, or nothing for a duplicate. */
  ingest(event: QhorusEvent) {
    const copies = this.on(event.channelId).filter(
      (m) => event.messageId != null && m.messageId === event.messageId && m.senderId === event.senderId,
    );
    const latest = copies.at(-1);
    const isSame = (m: Held) =>
      m.content === event.content &&
      m.target === event.target &&
      m.messageType === event.messageType &&
      m.correlationId === event.correlationId;
    const isOriginal = (m: Held) =>
      isSame(m) && (m === latest || (event.occurredAt && m.occurredAt === event.occurredAt));
    if (copies.some(isOriginal)) return undefined;

    const earlier = this.on(event.channelId).find(
      (m) => m.seq === event.replaces && m.senderId === event.senderId && m.target === event.target,
    );
    if (earlier) earlier.pinnedUntil = undefined;
    const message = { ...prepared(event, this.now), replaces: earlier?.seq, pinnedUntil: undefined };
    const json = encodeMessage({ ...message, windowSeq: ++this.seq, receivedAt: new Date(this.now).toISOString() });
    const held = {
      ...event,
      seq: this.seq,
      at: this.now,
      cost: json.length + overheadOf(message),
      replaces: earlier?.seq,
      woke: new Set<string>(),
      shownTo: new Set<string>(),
    };
    if (bytesOf([...this.pins, held]) > this.bounds.maxBytes / 10) held.pinnedUntil = undefined;
    this.messages.push(held);
    const marks = { evicted: -1, expired: -1, ...this.marks.get(event.channelId) };
    this.marks.set(event.channelId, { ...marks, last: this.seq, at: this.now });
    this.trim();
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

  erase(message: Held) {
    message.isErased = true;
    this.messages = this.messages.filter((m) => m !== message);
    this.forgetUnused();
  }

  deleteChannel(channelId: string) {
    for (const m of this.on(channelId)) this.erase(m);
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
      messages: visible
        .slice(-limit)
        .map((m) => [m.seq, m.channelId, m.content, new Date(m.at).toISOString(), m.pinnedUntil, m.replaces]),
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
    const marks = this.marks.get(message.channelId);
    marks[how] = Math.max(marks[how], message.seq);
    this.forgetUnused();
  }

  forgetUnused() {
    for (const id of this.marks.keys()) if (this.on(id).length + this.readersOf(id).length === 0) this.marks.delete(id);
  }
}
