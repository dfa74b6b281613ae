import { brief, type CursorOptions } from "../../src/briefing/brief.ts";
import type { Briefing, ContextWindow, WindowMessage } from "../../src/protocol/types.ts";

export const NOW = Date.parse("2026-12-25T12:00:00Z");

/** The fields of a message that matter to a case, or only its content. */
export type Draft = string | Partial<WindowMessage>;

export const minutesAgo = (minutes: number) => new Date(NOW - minutes * 60_000).toISOString();

/** Numbers the drafts from 1, or from `firstSeq`. */
export function windowOf(drafts: Draft[], rest: Partial<ContextWindow> = {}, firstSeq = 1): ContextWindow {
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
  const last = messages.at(-1);
  return {
    messages,
    lastEvictionWindowSeq: -1,
    lastExpiredWindowSeq: -1,
    lastWindowSeq: last?.windowSeq ?? 0,
    currentWindowSeq: last?.windowSeq ?? 0,
    agentHasAssociation: true,
    lastChannelActivity: last?.receivedAt ?? "1970-01-01T00:00:00Z",
    epoch: "e1",
    cursorReset: false,
    ...rest,
  };
}

export type Turn = Partial<CursorOptions> & { since?: number };

/** The briefing of the agent "me". */
export function briefOf(source: Draft[] | ContextWindow, { since = 0, ...options }: Turn = {}): Briefing {
  const window = Array.isArray(source) ? windowOf(source) : source;
  return brief(window, { agentId: "me", cursor: { since, epoch: null }, now: NOW, ...options });
}

export function chatter(count: number, rest: Partial<WindowMessage> = {}): Partial<WindowMessage>[] {
  return Array.from({ length: count }, (_, i) => ({
    content: `Batch ${i} of the archive is converted, and its checksum agrees with the manifest.`,
    ...rest,
  }));
}
