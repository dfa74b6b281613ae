import type { Vectors } from "./meaning.ts";
import type { ContextWindow, WindowMessage } from "./types.ts";

/** Another reader of a channel. Times are in milliseconds since 1970. */
export interface Member {
  readonly agentId: string;
  /** Its own, on that channel. */
  readonly tags: readonly string[];
  /** When it last took a turn, to the minute. */
  readonly lastActiveAt: number | undefined;
  /** What it changed lately, oldest first. */
  readonly files: readonly { readonly path: string; readonly at: number }[];
}

export interface ChannelView {
  readonly channelId: string;
  /** The last name that a message gave, also a hidden one. Not for the agent's eyes. */
  readonly channelName: string | null;
  /** The agent's, on this channel. */
  readonly tags: readonly string[];
  /** The highest number evicted, or cut from the view, else -1. */
  readonly lastEvicted: number;
  /** The highest number expired, else -1. */
  readonly lastExpired: number;
  /** Only where the agent may post, and the view was asked for them. */
  readonly members?: readonly Member[];
}

/** All that one agent may see at one moment. Briefings, turns and searches are made from this alone. */
export interface View {
  /** Empty for an unassociated agent. */
  readonly channels: readonly ChannelView[];
  /**
   * Oldest first. A sender that is an associated agent is never marked as a person here. The same object may stand for
   * a message in many views, so never change one.
   */
  readonly messages: readonly WindowMessage[];
  readonly currentWindowSeq: number;
  /** By number: the agents that a message was meant for, and whose confirmed turn has shown it. */
  readonly receipts?: ReadonlyMap<number, readonly string[]>;
  /** By number, for the messages that the model has read. */
  readonly vectors?: ReadonlyMap<number, Vectors>;
  /** What the agent itself changed lately, oldest first. */
  readonly files?: Member["files"];
  /** When the last time ended in which no service could accept posts, in milliseconds since 1970. */
  readonly gapAt?: number;
}

/** No id is empty, so this can stand for the channels that a window does not name. */
export const UNNAMED_CHANNELS = "";

/** The view in a reply of the window route, read from 0. That route has no tags, and one pair of marks for all. */
export function viewOfWindow(window: ContextWindow): View {
  const { messages, currentWindowSeq, lastEvictionWindowSeq: lastEvicted, lastExpiredWindowSeq: lastExpired } = window;
  const names = new Map(messages.map(({ channelId, channelName }) => [channelId, channelName]));
  if (window.agentHasAssociation) names.set(UNNAMED_CHANNELS, null);
  const channels = [...names].map(([channelId, channelName]) => ({
    channelId,
    channelName,
    tags: [],
    lastEvicted,
    lastExpired,
  }));
  return { channels, messages, currentWindowSeq };
}
