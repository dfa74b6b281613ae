import { LIMITS } from "../protocol/limits.ts";
import type { WindowMessage } from "../protocol/types.ts";
import { ago } from "./header.ts";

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

/** Writes the `[omitted]` line of one briefing, whose room must be set aside before its content is known. */
export class OmittedNotice {
  readonly #listChars: number;
  readonly #request: string;
  readonly #room: number;

  constructor(agentId: string, unread: WindowMessage[], budget: number, room: number, tools: boolean) {
    this.#listChars = Math.min(400, Math.max(36, Math.floor(budget / 12)));
    this.#room = room;
    // Underscores are the one part of a host's delimiter that percent-encoding leaves alone.
    const id = encodeURIComponent(agentId.toWellFormed()).replace(/(?<=openclaw)_/gi, "%5F");
    const limit = unread.length > LIMITS.replyMessages.default ? `&limit=${LIMITS.replyMessages.max}` : "";
    const since = (unread[0]?.windowSeq ?? 1) - 1;
    this.#request = tools
      ? "use channel_read"
      : `GET /channel-context/${id.length <= budget / 12 ? id : "{your-id}"}?since=${since}${limit}`;
  }

  /** `channels` are labels, without repeats. */
  line(count: number, channels: string[]): string {
    const line = this.#line(count, this.#list(channels));
    return line.length < this.#room ? line : `[omitted] ${count} more: ${this.#request}`.slice(0, this.#room - 1);
  }

  /** No line for fewer messages on some of these channels is longer. */
  maxLength(count: number, channels: string[]): number {
    return this.#line(count, "").length + Math.min(channels.join(", ").length, this.#listChars);
  }

  #line(count: number, list: string): string {
    return `[omitted] ${count} more in ${list}: ${this.#request}`;
  }

  #list(channels: string[]): string {
    const all = channels.join(", ");
    if (all.length <= this.#listChars) return all;
    let list = `${channels.length} channels`;
    for (let named = 1; named < channels.length; named++) {
      const longer = `${channels.slice(0, named).join(", ")} +${channels.length - named}`;
      if (longer.length > this.#listChars) break;
      list = longer;
    }
    return list;
  }
}
