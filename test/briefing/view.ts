import { type BriefingOptions, type BriefingResult, briefView } from "../../src/briefing/brief.ts";
import type { WindowMessage } from "../../src/protocol/types.ts";
import type { ChannelView, View } from "../../src/protocol/view.ts";

export const NOW = Date.parse("2026-12-25T12:00:00Z");

/** The fields of a message that matter to a case, or only its content. */
export type Draft = string | Partial<WindowMessage>;

export const minutesAgo = (minutes: number) => new Date(NOW - minutes * 60_000).toISOString();

/** Numbers the drafts from 1, or from `firstSeq`. `work` is what is special about the channel of that name. */
export function viewOf(drafts: Draft[], work: Partial<ChannelView> = {}, firstSeq = 1): View {
  const receivedAt = minutesAgo(0);
  const messages = drafts.map((draft, index) => ({
    windowSeq: firstSeq + index,
    channelId: "work",
    channelName: null,
    messageType: "STATUS",
    senderId: "indexer",
    correlationId: null,
    content: "",
    receivedAt,
    ...(typeof draft === "string" ? { content: draft } : draft),
  }));
  const channels = [...new Set(["work", ...messages.map(({ channelId }) => channelId)])].map((channelId) => ({
    channelId,
    channelName: null,
    tags: [],
    lastEvicted: -1,
    lastExpired: -1,
    ...(channelId === "work" && work),
  }));
  return { channels, messages, currentWindowSeq: messages.at(-1)?.windowSeq ?? 0 };
}

/** Messages up to `since` are seen, but for those in `waiting`. */
export type Turn = Partial<BriefingOptions> & { since?: number; waiting?: number[] };

/** The briefing of the agent "me". */
export function briefOf(source: Draft[] | View, { since = 0, waiting = [], ...options }: Turn = {}): BriefingResult {
  return briefView(Array.isArray(source) ? viewOf(source) : source, {
    agentId: "me",
    now: NOW,
    notices: {},
    standingOf: ({ windowSeq }) => (waiting.includes(windowSeq) ? "waiting" : windowSeq > since ? "new" : "seen"),
    ...options,
  });
}

export function chatter(count: number, rest: Partial<WindowMessage> = {}, from = 0): Partial<WindowMessage>[] {
  return Array.from({ length: count }, (_, i) => ({
    content: `Batch ${from + i} of the archive is converted, and its checksum agrees with the manifest.`,
    ...rest,
  }));
}

/** Like chatter, but no two have a word in common, so each is worth its room in a recap. */
export function smallTalk(count: number, rest: Partial<WindowMessage> = {}): Partial<WindowMessage>[] {
  return Array.from({ length: count }, (_, i) => ({
    content: Array.from({ length: 14 }, (_, word) => (1e6 * (i + 2) + word * 7919).toString(36)).join(" "),
    ...rest,
  }));
}

/** Longer than chatter, so that it cannot slip into the room that chatter leaves over. */
export const padded = (content: string) => content.padEnd(100, ".");

/** A text of about `chars` characters in which no sentence is like another, or like one of another `name`. */
export function report(name: string, chars: number): string {
  const sentence = (i: number) => `In ${name} the part numbered ${i} was looked over and found to be in order.`;
  return Array.from({ length: Math.ceil(chars / (sentence(10).length + 1)) }, (_, i) => sentence(i)).join(" ");
}
