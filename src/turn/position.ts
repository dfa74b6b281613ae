import type { Standing } from "../briefing/brief.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Cursor, WindowMessage } from "../protocol/types.ts";
import { type ChannelView, UNNAMED_CHANNELS, type View } from "../protocol/view.ts";
import { digest } from "./digest.ts";

/** What a session has been shown and told. It is stored as JSON, so a change here is a change of the stored formats. */
export interface Position {
  /** Where the counter stood at its last confirmed turn. */
  readonly cursor: Cursor;
  /** The notice that its first confirmed turn must hold. */
  readonly owed?: "start" | "restart";
  /** The end of the last gap that it need not be told of again. */
  readonly gapAt?: number;
  /** All of any other channel is new. */
  readonly channels: readonly ChannelPosition[];
}

interface ChannelPosition {
  /** The digest of the channel's id. */
  readonly key: string;
  /** The session has been shown, or told of, all that it could see up to this number, apart from `waiting`. */
  readonly through: number;
  /** Those that did not fit, ascending. */
  readonly waiting?: readonly number[];
  /** Those with a target that it could see. Any other was hidden then, and is new once a tag opens it. */
  readonly targeted?: readonly number[];
  /** The digest of the tags that the agent held. */
  readonly tags?: string;
}

interface ChannelReading {
  readonly channel: ChannelView;
  readonly key: string;
  /** The digest of the tags that the agent holds now. */
  readonly tags: string | undefined;
  readonly known: ChannelPosition;
  readonly knownWaiting: ReadonlySet<number>;
  readonly knownTargeted: ReadonlySet<number>;
  readonly unread: WindowMessage[];
  readonly targeted: WindowMessage[];
}

const DAY_MS = 86_400_000;
const UNNAMED_KEY = digest(UNNAMED_CHANNELS);

export interface Losses {
  overflow: boolean;
  expired: boolean;
}

/** A view as a session at one position finds it. */
export class Reading {
  readonly #view: View;
  readonly #position: Position;
  readonly #unread = new Map<number, Standing>();
  readonly #channels = new Map<string, ChannelReading>();
  /** Up to this number, only a message with a target can be unread. */
  readonly #settled: number = Number.POSITIVE_INFINITY;

  constructor(view: View, position: Position) {
    this.#view = view;
    this.#position = position;
    const byId = new Map<string, ChannelReading>();
    const known = new Map(position.channels.map((each) => [each.key, each]));
    for (const channel of view.channels) {
      const key = digest(channel.channelId);
      const reading = readingOf(channel, key, known.get(key));
      this.#settled = Math.min(this.#settled, settledOf(reading.known));
      byId.set(channel.channelId, reading);
      this.#channels.set(key, reading);
    }
    for (const message of view.messages) {
      if (message.windowSeq <= this.#settled && message.target === undefined) continue;
      const reading = byId.get(message.channelId);
      if (reading) this.#read(message, reading);
    }
  }

  get hasUnread(): boolean {
    return this.#unread.size > 0;
  }

  readonly standingOf = ({ windowSeq, target }: WindowMessage): Standing =>
    windowSeq <= this.#settled && target === undefined ? "seen" : (this.#unread.get(windowSeq) ?? "seen");

  /** Whether the session is still to be told of a time without service. A window read from afar shows that only by its epoch. */
  hasGap(epoch: string | null, now: number): boolean {
    const { gapAt } = this.#view;
    const { cursor, owed, gapAt: told } = this.#position;
    if (gapAt === undefined) return cursor.epoch !== epoch;
    return gapAt !== told && (owed === undefined || now - gapAt < DAY_MS);
  }

  /** Whether messages went that the session may not have seen. */
  losses(): Losses {
    const losses = { overflow: false, expired: false };
    for (const { channel, known, tags } of this.#channels.values()) {
      // A tag that was gained since may have opened some of what is gone.
      const told = known.tags === tags ? known.through : 0;
      losses.overflow ||= channel.lastEvicted > told;
      losses.expired ||= channel.lastExpired > told;
    }
    const unnamed = this.#channels.get(UNNAMED_KEY);
    for (const { key, waiting = [] } of this.#position.channels) {
      const { lastEvicted = -1, lastExpired = -1 } = (this.#channels.get(key) ?? unnamed)?.channel ?? {};
      for (const seq of waiting.filter((each) => !this.#unread.has(each))) {
        // Messages leave oldest first, so the nearest mark above one tells how it went.
        if (seq <= lastEvicted && (seq > lastExpired || lastEvicted < lastExpired)) losses.overflow = true;
        else if (seq <= lastExpired) losses.expired = true;
      }
    }
    return losses;
  }

  /** The position once the session has read the whole view but for `stillWaiting`. */
  next(epoch: string | null, stillWaiting: (message: WindowMessage) => boolean, isNarrowed: boolean): Position {
    const through = this.#view.currentWindowSeq;
    // Only a whole view shows which channels the agent has lost.
    const others = isNarrowed ? this.#position.channels.filter(({ key }) => !this.#channels.has(key)) : [];
    const channels = others.slice(-LIMITS.channelsPerAgent);
    for (const { key, unread, targeted, tags } of this.#channels.values()) {
      channels.push({
        key,
        through,
        waiting: numbersOf(unread.filter(stillWaiting)),
        targeted: numbersOf(targeted),
        tags,
      });
    }
    return { cursor: { since: through, epoch }, gapAt: this.#view.gapAt, channels };
  }

  #read(message: WindowMessage, reading: ChannelReading): void {
    const { windowSeq, target } = message;
    if (target !== undefined) reading.targeted.push(message);
    const wasHidden = target !== undefined && !reading.knownTargeted.has(windowSeq);
    const isNew = windowSeq > reading.known.through || wasHidden;
    if (!isNew && !reading.knownWaiting.has(windowSeq)) return;
    this.#unread.set(windowSeq, isNew ? "new" : "waiting");
    reading.unread.push(message);
  }
}

function settledOf({ through, waiting }: ChannelPosition): number {
  return waiting?.[0] === undefined ? through : waiting[0] - 1;
}

function readingOf(channel: ChannelView, key: string, known: ChannelPosition = { key, through: 0 }): ChannelReading {
  const tags = channel.tags.length === 0 ? undefined : digest(...channel.tags.toSorted());
  const [knownWaiting, knownTargeted] = [new Set(known.waiting), new Set(known.targeted)];
  return { channel, key, tags, known, knownWaiting, knownTargeted, unread: [], targeted: [] };
}

function numbersOf(messages: WindowMessage[]): number[] | undefined {
  return messages.length > 0 ? messages.map(({ windowSeq }) => windowSeq) : undefined;
}
