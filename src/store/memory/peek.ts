import { LIMITS } from "../../protocol/limits.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import { decodeMessage } from "../../window/message.ts";
import { type PeekQuery, REPLY_MESSAGE_BYTES, TooHeavy } from "../../window/store.ts";
import type { Entry } from "./channel.ts";
import type { TenantState } from "./tenant-state.ts";

/** It goes past the cache of parsed messages, which an operator's search must not take from the turns. */
export function peekAtChannels(
  { ring }: TenantState,
  channelIds: readonly string[],
  { onlyTargeted, most }: PeekQuery,
): WindowMessage[] {
  const entries: Entry[] = [];
  let steps = channelIds.length;
  for (const channelId of channelIds) {
    for (let entry = ring.channels.get(channelId)?.newest; entry; entry = entry.olderInChannel) {
      if (most && ++steps > most.steps) throw new TooHeavy();
      if (!onlyTargeted || entry.audience) entries.push(entry);
    }
  }
  const messages: WindowMessage[] = [];
  let bytes = 0;
  for (const { json } of entries.sort((a, b) => b.seq - a.seq).slice(0, LIMITS.replyMessages.max)) {
    bytes += json.length + 1;
    if (most && bytes > most.bytes) throw new TooHeavy();
    if (bytes > REPLY_MESSAGE_BYTES) break;
    messages.push(decodeMessage(json));
  }
  return messages;
}
