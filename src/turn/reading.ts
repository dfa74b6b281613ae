import type { BriefingResult, Standing } from "../briefing/brief.ts";
import { DAY_MS } from "../briefing/text/header.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { WindowMessage } from "../protocol/types.ts";
import { type ChannelView, UNNAMED_CHANNELS, type View } from "../protocol/view.ts";
import { isVisible } from "../protocol/visibility.ts";
import { ageOf } from "../requests/order.ts";
import { correctionsIn, groupBy } from "../requests/steps.ts";
import { digest } from "./digest.ts";
import type { ChannelPosition, Position, ShownPin } from "./position.ts";
import { endsOf, messagesIn, runsOf } from "./runs.ts";

interface ChannelReading {
  readonly channel: ChannelView;
  readonly messages: readonly WindowMessage[];
  readonly known: ChannelPosition;
  /** Both as they are now. */
  readonly tags: ChannelPosition["tags"];
  readonly targeted: ChannelPosition["targeted"];
}

const UNNAMED_KEY = digest(UNNAMED_CHANNELS);

/** A view as a session at one position finds it. */
export class Reading {
  readonly #agentId: string;
  readonly #view: View;
  readonly #position: Position;
  readonly #now: number;
  readonly #unread = new Map<number, Standing>();
  readonly #skipped = new Set<number>();
  readonly #channels = new Map<string, ChannelReading>();

  constructor(agentId: string, view: View, position: Position, now: number) {
    this.#agentId = agentId;
    this.#view = view;
    this.#position = position;
    this.#now = now;
    const known = new Map(position.channels.map((each) => [each.key, each]));
    const messages = groupBy(view.messages, ({ channelId }) => channelId);
    for (const channel of view.channels) {
      const key = digest(channel.channelId);
      this.#read(channel, messages.get(channel.channelId) ?? [], known.get(key) ?? { key, through: 0 });
    }
  }

  readonly standingOf = ({ windowSeq }: WindowMessage): Standing => this.#unread.get(windowSeq) ?? "seen";

  readonly wasShown = ({ windowSeq }: WindowMessage) => !this.#unread.has(windowSeq) && !this.#skipped.has(windowSeq);

  get hasSkipped(): boolean {
    return this.#skipped.size > 0;
  }

  /** Whether the session is still to be told of a time without service. A window read from afar shows one only by its epoch. */
  hasGap(epoch: string | null): boolean {
    const { gapAt } = this.#view;
    const { cursor, owed, gapAt: told } = this.#position;
    if (gapAt === undefined) return cursor.epoch !== epoch;
    return gapAt !== told && (owed === undefined || this.#now - gapAt < DAY_MS);
  }

  /** Whether messages went that the session may not have seen. */
  losses(): { overflow: boolean; expired: boolean } {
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
      for (const [first, last] of waiting.map(endsOf).filter(([first]) => !this.#unread.has(first))) {
        const gone = [first, last, lastEvicted, lastExpired].filter((seq) => seq >= first && seq <= last);
        for (const seq of gone.filter((each) => !this.#unread.has(each))) {
          // Messages leave oldest first, so the nearest mark above one tells how it went.
          if (seq <= lastEvicted && (seq > lastExpired || lastEvicted < lastExpired)) losses.overflow = true;
          else if (seq <= lastExpired) losses.expired = true;
        }
      }
    }
    return losses;
  }

  /** The pins that the session holds, and that were lifted or erased before their end. A correction speaks for itself. */
  withdrawn(): number[] {
    const corrections = correctionsIn(this.#view.messages);
    return [...this.#channels.values()].flatMap(({ channel, known: { pins = [] }, messages }) => {
      if (pins.length === 0) return [];
      const held = new Map(messages.map((message) => [message.windowSeq, message]));
      // Without its tag, a pin that is missing may only be hidden.
      const isLifted = ([seq, , tag]: ShownPin) =>
        held.has(seq) ? !held.get(seq)?.pinnedUntil : !tag || channel.tags.some((each) => digest(each) === tag);
      const inForce = pins.filter(([seq, until]) => until > this.#now && !corrections.has(seq));
      return inForce.filter(isLifted).map(([seq]) => seq);
    });
  }

  /** Where the session stands on each channel once it has had the briefing. */
  channelsAfter(briefing: BriefingResult, recap: boolean, isNarrowed: boolean): ChannelPosition[] {
    const [shown, omitted, pressing] = [new Set(briefing.shown), new Set(briefing.omitted), new Set(briefing.stayNew)];
    // A host that keeps each text also keeps the count, and no session is fed last month turn by turn.
    const waits = (message: WindowMessage) =>
      omitted.has(message.windowSeq) &&
      (pressing.has(message.windowSeq) || (recap && ageOf(message, this.#now) <= DAY_MS));
    const isHeld = (message: WindowMessage) => this.wasShown(message) || shown.has(message.windowSeq);
    const untold = new Set(recap ? [] : this.withdrawn().slice(briefing.told.withdrawn));

    // Only a whole view shows which channels the agent has lost.
    const others = isNarrowed ? this.#position.channels.filter(({ key }) => !this.#channels.has(key)) : [];
    const read = [...this.#channels.values()].map(({ channel, known, messages, targeted, tags }): ChannelPosition => {
      const position = { key: known.key, through: this.#view.currentWindowSeq, targeted, tags };
      const waiting = runsOf(messages, (each) => waits(each) && !this.wasShown(each));
      const pins = messages
        .filter((each) => each.pinnedUntil && isHeld(each))
        .map((pin) => this.#asShown(pin, channel))
        .concat(known.pins?.filter(([seq]) => untold.has(seq)) ?? []);
      const skipped = recap ? undefined : runsOf(messages, (each) => !isHeld(each) && !waits(each));
      return { ...position, waiting, skipped, pins: pins.length > 0 ? pins : undefined };
    });
    return [...others.slice(-LIMITS.channelsPerAgent), ...read];
  }

  #asShown({ windowSeq, pinnedUntil = "", target, senderId }: WindowMessage, { tags }: ChannelView): ShownPin {
    const isOpenWith = (...held: string[]) => isVisible({ target, senderId }, this.#agentId, held);
    const tag = isOpenWith() ? undefined : tags.find((each) => isOpenWith(each));
    return tag === undefined ? [windowSeq, Date.parse(pinnedUntil)] : [windowSeq, Date.parse(pinnedUntil), digest(tag)];
  }

  #read(channel: ChannelView, messages: readonly WindowMessage[], known: ChannelPosition): void {
    for (const { windowSeq } of messagesIn(messages, known.skipped)) this.#skipped.add(windowSeq);
    for (const { windowSeq } of messagesIn(messages, known.waiting)) this.#unread.set(windowSeq, "waiting");
    for (const { windowSeq } of messages) if (windowSeq > known.through) this.#unread.set(windowSeq, "new");

    // Sender and target decide who sees a message, so all that share them were visible or hidden together.
    const alike = groupBy(messages, ({ senderId, target }) => (target ? JSON.stringify([senderId, target]) : null));
    const wasVisible = new Set(known.targeted);
    const targeted: string[] = [];
    for (const [pair, group] of alike) {
      const key = digest(pair);
      targeted.push(key);
      if (wasVisible.has(key)) continue;
      for (const { windowSeq } of group) if (!wasVisible.has(windowSeq)) this.#unread.set(windowSeq, "new");
    }
    const tags = channel.tags.length === 0 ? undefined : digest(...channel.tags.toSorted());
    this.#channels.set(known.key, {
      channel,
      messages,
      known,
      tags,
      targeted: targeted.length > 0 ? targeted : undefined,
    });
  }
}
