import { namesAgent } from "../../protocol/ids.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import type { View } from "../../protocol/view.ts";
import type { Progress } from "../../requests/requests.ts";
import { type AnalysedMessage, analysed } from "../analysis.ts";

/** Up to this length a message makes one statement. */
const SHORT_CHARS = 500;

/** A message is "waiting" if it is unread, but an earlier turn left it out. */
export type Standing = "new" | "waiting" | "seen";

export interface Sender {
  /** On all channels, oldest first. */
  readonly sent: Candidate[];
  /** The prompt names it. */
  isNamed: boolean;
}

/** One sender on one channel. */
export interface Voice {
  readonly sender: Sender;
  readonly isOwn: boolean;
  /** Its place among the channel's voices. */
  readonly place: number;
}

export interface ChannelCandidates {
  /** The reader's, on this channel. */
  readonly tags: readonly string[];
  /** Oldest first. */
  readonly candidates: Candidate[];
  readonly voices: Map<string, Voice>;
}

/** A message of the view, with what the steps of a briefing find out about it. */
export interface Candidate {
  readonly message: AnalysedMessage;
  /** Its place in the view. */
  readonly index: number;
  readonly chars: number;
  readonly isPinned: boolean;
  readonly isOwn: boolean;
  readonly isToReader: boolean;
  readonly standing: Standing;
  readonly voice: Voice;
  /** The same sender's next message on the channel. */
  next: Candidate | null;

  /** The later message that repeats or replaces it, and is shown in its place. */
  successor: Candidate | null;
  /** How often it was sent, with the repeats that it stands for. */
  times: number;

  /** It asks something of the reader: `open` for certain, `unsure` where a closing message may be out of sight. */
  owed: "open" | "unsure" | null;
  /** It is the reader's own open request. */
  progress: Progress | null;
  /** It shares the reserve of the open requests. */
  isPressing: boolean;
  /** It answers a request that the reader made. */
  answersReader: boolean;
  /** The question to this answer, or the answer to this question. */
  companion: Candidate | null;

  /** Set before it is put on the page: later messages that may have overtaken it. */
  mayBeOutdatedBy: readonly Candidate[];

  /** From 0 to 1: how well its own words match the prompt. */
  match: number;
  score: number;
  /** It is wanted for the prompt. */
  isRecalled: boolean;
  /** The passage for whose sake a long message is recalled. */
  focus: number | null;
}

/** A view, sorted out. Each list is oldest first. The short ones spare most steps a pass through the whole window. */
export interface Candidates {
  readonly all: Candidate[];
  readonly unread: Candidate[];
  /** Those that are more than a remark. */
  readonly acts: Candidate[];
  readonly channels: ChannelCandidates[];
  readonly senders: Map<string, Sender>;
}

export function candidatesOf(
  view: View,
  agentId: string,
  standingOf: (message: WindowMessage) => Standing,
): Candidates {
  const all: Candidate[] = [];
  const unread: Candidate[] = [];
  const acts: Candidate[] = [];
  const senders = new Map<string, Sender>();
  const channels = new Map<string, ChannelCandidates>();
  for (const { channelId, tags } of view.channels) channels.set(channelId, { tags, candidates: [], voices: new Map() });

  for (const held of view.messages) {
    const message = analysed(held);
    const { senderId, target } = message;
    const channel = channels.get(message.channelId);
    if (!channel) continue;
    const voice = channel.voices.get(senderId) ?? addVoice(channel, senderId, agentId, senders);
    const candidate: Candidate = {
      message,
      index: all.length,
      chars: message.chars,
      isPinned: message.pinnedUntil !== undefined,
      isOwn: voice.isOwn,
      isToReader: !!target && (namesAgent(target, agentId) || isAlias(target, channel.tags)),
      standing: standingOf(message),
      voice,
      next: null,
      successor: null,
      times: 1,
      owed: null,
      progress: null,
      isPressing: false,
      answersReader: false,
      companion: null,
      mayBeOutdatedBy: [],
      match: 0,
      isRecalled: false,
      focus: null,
      score: 0,
    };
    all.push(candidate);
    channel.candidates.push(candidate);
    voice.sender.sent.push(candidate);
    if (isUnread(candidate)) unread.push(candidate);
    if (!message.isRemark) acts.push(candidate);
  }
  return { all, unread, acts, channels: Array.from(channels.values()), senders };
}

function addVoice(channel: ChannelCandidates, senderId: string, agentId: string, senders: Map<string, Sender>): Voice {
  const sender = senders.get(senderId) ?? { sent: [], isNamed: false };
  senders.set(senderId, sender);
  const voice = { sender, isOwn: senderId === agentId || isAlias(senderId, channel.tags), place: channel.voices.size };
  channel.voices.set(senderId, voice);
  return voice;
}

/** On a channel, a tag such as instance:claude:grocery@v1 is another name of the reader. */
function isAlias(name: string, tags: readonly string[]): boolean {
  return tags.length > 0 && tags.includes(name.startsWith("instance:") ? name : `instance:${name}`);
}

export const byIndex = (a: Candidate, b: Candidate) => a.index - b.index;
export const isShort = ({ chars }: Candidate) => chars <= SHORT_CHARS;
export const isUnread = ({ standing }: Candidate) => standing !== "seen";
export const isPinned = (each: Candidate) => each.isPinned;
export const isFromHuman = ({ message }: Candidate) => message.isFromHuman;

/** The candidates that share each key, in their order. Those without a key are left out. */
export function groupBy(candidates: Candidate[], keyOf: (each: Candidate) => string | null): Map<string, Candidate[]> {
  const groups = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    const key = keyOf(candidate);
    if (key === null) continue;
    const group = groups.get(key);
    if (group) group.push(candidate);
    else groups.set(key, [candidate]);
  }
  return groups;
}
