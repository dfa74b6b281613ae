import type { ContextWindow, WindowMessage } from "./types.ts";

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
}

/** All that one agent may see at one moment. Briefings, turns and searches are made from this alone. */
export interface View {
  /** Empty for an unassociated agent. */
  readonly channels: readonly ChannelView[];
  /** Oldest first. A store gives the same object for a message again while it can, so never change one. */
  readonly messages: readonly WindowMessage[];
  readonly currentWindowSeq: number;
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
