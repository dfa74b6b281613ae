import { LIMITS } from "../../protocol/limits.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import { type Candidate, isPinned, isUnread } from "../selection/candidate.ts";
import { ago } from "./header.ts";
import type { Names } from "./label.ts";

export const OPENING = "<channel-context>";
export const CLOSING = "</channel-context>";

/** What the reader must be told of messages that it will never see. */
export interface Notices {
  restart?: boolean;
  /** When the history began, in milliseconds since 1970. */
  startedAt?: number;
  gap?: boolean;
  overflow?: boolean;
  expired?: boolean;
}

/** Terse, because all of them and an `[omitted]` must fit the least budget. */
export function lossNotices({ restart, startedAt, gap, overflow, expired }: Notices, now: number): string[] {
  return [
    restart && "[restart] The window was reset; messages may be missing.",
    startedAt !== undefined && `[start] History began ${ago(now - startedAt)}; anything older is unknown.`,
    gap && "[gap] The service was down; messages may be missing.",
    overflow && "[overflow] Some messages were dropped unseen.",
    expired && "[expired] Some messages expired unseen.",
  ].filter((line) => typeof line === "string");
}

export function idleNotice(last: WindowMessage | undefined, now: number): string {
  return `[idle] Nothing new.${last ? ` Last activity: ${ago(now - Date.parse(last.receivedAt))}.` : ""}`;
}

export interface Reader {
  agentId: string;
  maxChars: number;
  tools: boolean;
  /** How many messages it may see. */
  held: number;
}

/** The line for the unread messages and pins that are left out, in the fullest form that fits into `room`. */
export function omittedNotice(leftOut: Candidate[], reader: Reader, names: Names, room: number): string {
  const unread = leftOut.filter(isUnread).length;
  const pins = leftOut.filter(isPinned).length;
  const messages = Array.from(leftOut, ({ message }) => message);
  const ofPins = `${pins} ${pins === 1 ? "pin" : "pins"}`;
  const count = `[omitted] ${unread === 0 ? ofPins : `${unread} more`}`;
  const also = unread > 0 && pins > 0 ? ` (${ofPins} did not fit)` : "";
  const channels = [...new Set(messages.map((message) => names.ofChannel(message)))];
  const list = listOf(channels, Math.min(400, Math.max(36, reader.maxChars / 12)));
  const request = requestFor(messages, reader);
  const forms = [`${count} in ${list}${also}: ${request}`, `${count}${also}: ${request}`];
  return forms.find((form) => form.length < room) ?? count + also;
}

function requestFor(messages: WindowMessage[], { agentId, maxChars, tools, held }: Reader): string {
  const [first = 1, last = 0] = [messages[0]?.windowSeq, messages.at(-1)?.windowSeq];
  if (tools) return `channel_read {before: ${last + 1}}`;
  // Underscores are the one part of a host's delimiter that percent-encoding leaves alone.
  const id = encodeURIComponent(agentId.toWellFormed()).replace(/(?<=openclaw)_/gi, "%5F");
  const limit = held > LIMITS.replyMessages.default ? `&limit=${LIMITS.replyMessages.max}` : "";
  return `GET /channel-context/${id.length <= maxChars / 12 ? id : "{your-id}"}?since=${first - 1}${limit}`;
}

function listOf(channels: string[], maxChars: number): string {
  const all = channels.join(", ");
  if (all.length <= maxChars) return all;
  let list = `${channels.length} channels`;
  for (let named = 1; named < channels.length; named++) {
    const longer = `${channels.slice(0, named).join(", ")} +${channels.length - named}`;
    if (longer.length > maxChars) break;
    list = longer;
  }
  return list;
}
