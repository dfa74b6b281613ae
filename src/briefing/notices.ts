import type { Progress } from "../protocol/cursor.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { WindowMessage } from "../protocol/types.ts";
import { ago } from "./header.ts";

export function lossNotices({ reset, overflow, expired }: Progress, restarted: boolean): string[] {
  const notices: string[] = [];
  if (reset || restarted) notices.push("[restart] The window was reset; messages may be missing.");
  if (overflow) notices.push("[overflow] Some messages were dropped unseen; Qhorus has them.");
  if (expired) notices.push("[expired] Some messages expired unseen.");
  return notices;
}

export function idleNotice(lastActivity: WindowMessage["receivedAt"], now: number): string {
  const time = Date.parse(lastActivity);
  return time > 0 ? `[idle] Nothing new. Last activity: ${ago(now - time)}.` : "[idle] No activity yet.";
}

/** Writes the `[omitted]` line of one briefing, whose room must be set aside before its content is known. */
export class OmittedNotice {
  readonly #listChars: number;
  readonly #request: string;

  constructor(agentId: string, since: number, newCount: number, budget: number) {
    this.#listChars = Math.min(400, Math.max(36, Math.floor(budget / 12)));
    // Underscores are the one part of a host's delimiter that percent-encoding leaves alone.
    const id = encodeURIComponent(agentId.toWellFormed()).replace(/(?<=openclaw)_/gi, "%5F");
    const limit = newCount > LIMITS.replyMessages.default ? `&limit=${LIMITS.replyMessages.max}` : "";
    this.#request = `GET /channel-context/${id.length <= budget / 12 ? id : "{your-id}"}?since=${since}${limit}`;
  }

  /** `channels` are labels, without repeats. */
  line(count: number, channels: string[]): string {
    return this.#line(count, this.#list(channels));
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
