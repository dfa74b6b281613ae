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
  /** By the digest of the channel's id. All of any other channel is new. */
  readonly channels: Readonly<Record<string, ChannelPosition>>;
}

interface ChannelPosition {
  /** The session has been shown, or told of, all that it could see up to this number, apart from `waiting`. */
  readonly through: number;
  /** Those that did not fit. */
  readonly waiting?: readonly number[];
  /** Those with a target that it could see. Any other was hidden then, and is new once a tag opens it. */
  readonly targeted?: readonly number[];
  /** The digest of the tags that the agent held. */
  readonly tags?: string;
}

export interface Losses {
  overflow: boolean;
  expired: boolean;
}

/** A view as a session at one position finds it. */
export class Reading {
  readonly #view: View;
  readonly #position: Position;
  readonly #unread = new Map<number, Standing>();
  readonly #channels = new Map<string, { channel: ChannelView; messages: WindowMessage[] }>();

  constructor(view: View, position: Position) {
    this.#view = view;
    this.#position = position;
    const byId = new Map(
      view.channels.map((channel) => [channel.channelId, { channel, messages: [] as WindowMessage[] }]),
    );
    for (const message of view.messages) byId.get(message.channelId)?.messages.push(message);
    for (const [channelId, entry] of byId) {
      const key = digest(channelId);
      this.#channels.set(key, entry);
      this.#findUnread(entry.messages, position.channels[key]);
    }
  }

  get hasUnread(): boolean {
    return this.#unread.size > 0;
  }

  readonly standingOf = (message: WindowMessage): Standing => this.#unread.get(message.windowSeq) ?? "seen";

  /** Whether messages went that the session may not have seen. */
  losses(): Losses {
    const losses = { overflow: false, expired: false };
    for (const [key, { channel }] of this.#channels) {
      const known = this.#position.channels[key];
      // A tag that was gained since may have opened some of what is gone.
      const told = known && known.tags === digestOfTags(channel) ? known.through : 0;
      losses.overflow ||= channel.lastEvicted > told;
      losses.expired ||= channel.lastExpired > told;
    }
    const unnamed = this.#channels.get(digest(UNNAMED_CHANNELS));
    for (const [key, { waiting = [] }] of Object.entries(this.#position.channels)) {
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
    const numbers = (some: WindowMessage[]) => (some.length > 0 ? some.map(({ windowSeq }) => windowSeq) : undefined);
    const read = [...this.#channels].map(([key, { channel, messages }]): [string, ChannelPosition] => {
      const waiting = numbers(messages.filter(stillWaiting));
      const targeted = numbers(messages.filter(({ target }) => target !== undefined));
      return [key, { through, waiting, targeted, tags: digestOfTags(channel) }];
    });
    // Only a whole view shows which channels the agent has lost.
    const others = isNarrowed
      ? Object.entries(this.#position.channels).filter(([key]) => !this.#channels.has(key))
      : [];
    const channels = Object.fromEntries([...others.slice(-LIMITS.channelsPerAgent), ...read]);
    return { cursor: { since: through, epoch }, channels };
  }

  #findUnread(messages: WindowMessage[], known: ChannelPosition = { through: 0 }): void {
    const [waiting, targeted] = [new Set(known.waiting), new Set(known.targeted)];
    for (const { windowSeq, target } of messages) {
      const wasHidden = target !== undefined && !targeted.has(windowSeq);
      if (windowSeq > known.through || wasHidden) this.#unread.set(windowSeq, "new");
      else if (waiting.has(windowSeq)) this.#unread.set(windowSeq, "waiting");
    }
  }
}

function digestOfTags({ tags }: ChannelView): string | undefined {
  return tags.length === 0 ? undefined : digest(...tags.toSorted());
}
