import { FOREVER } from "../protocol/limits.ts";
import type { WindowMessage } from "../protocol/types.ts";
import { oneLine } from "../terminal/output.ts";

/** A header, then the content behind "> ", where it cannot pass for a line of ours. */
export function describeMessage(message: WindowMessage, note?: string): string {
  const { windowSeq, senderId, messageType, target, content, pinnedUntil, replaces, truncated } = message;
  const header = [
    `#${windowSeq} ${senderId} ${messageType}`,
    target && `to ${target}`,
    `in ${message.channelName ?? message.channelId}`,
    pinnedUntil && (pinnedUntil === FOREVER ? "(pinned forever)" : `(pinned until ${pinnedUntil})`),
    replaces && `(replaces #${replaces})`,
    truncated && "(truncated)",
    note && `(${note})`,
  ];
  const lines = content === "" ? [] : content.trimEnd().split(/\r?\n/);
  return [oneLine(header.filter(Boolean).join(" ")), ...lines.map((line) => `> ${line}`)].join("\n");
}
