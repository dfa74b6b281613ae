import type { ChannelSummary, Loss } from "../../protocol/types.ts";
import type { View } from "../../protocol/view.ts";

/** What the view lacks, and why, highest number first. The summaries must be no older than the view. */
export function lossesOf(view: View, summaries: ChannelSummary[]): Loss[] {
  const losses = summaries.flatMap((channel): Loss[] => [
    { cause: "dropped", upTo: channel.lastEvictionWindowSeq, channel },
    { cause: "expired", upTo: channel.lastExpiredWindowSeq, channel },
  ]);
  // A view has one mark for what was evicted and what it had no room for. Marks only rise, so a higher one is the latter.
  const evicted = new Map(summaries.map((channel) => [channel.channelId, channel.lastEvictionWindowSeq]));
  const cut = view.channels.find(({ channelId, lastEvicted }) => lastEvicted > (evicted.get(channelId) ?? lastEvicted));
  if (cut) losses.push({ cause: "cut", upTo: cut.lastEvicted });
  return losses.filter(({ upTo }) => upTo > 0).sort((a, b) => b.upTo - a.upTo);
}

/** As much as the window route tells a reader: the highest mark of each kind, and no channel. */
export function withoutChannels(losses: Loss[]): Loss[] {
  const isHighest = (loss: Loss) => loss === losses.find(({ cause }) => cause === loss.cause);
  return losses.filter(isHighest).map(({ cause, upTo }) => ({ cause, upTo }));
}
