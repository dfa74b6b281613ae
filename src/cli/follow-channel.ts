import type { ChannelClient } from "../client/client.ts";
import { isTransient } from "../client/errors.ts";
import { type FollowEvent, retryThroughOutage, WAIT_MS } from "../client/follow.ts";
import type { WindowMessage } from "../protocol/types.ts";

interface Position {
  epoch: string | null;
  last?: WindowMessage;
  /** By cause, the highest lost number that a notice has covered. */
  noticed: { overflow?: number; expired?: number };
}

/** All that a channel holds, and then each new message or loss, through outages and restarts. */
export async function* followChannel(client: ChannelClient, channelId: string): AsyncGenerator<FollowEvent> {
  let position: Position = { epoch: null, noticed: {} };
  const cursor = () => ({ since: position.last?.windowSeq ?? 0, epoch: position.epoch });

  async function read(waitMs: number) {
    const { epoch, messages } = await client.channelMessages(channelId, { after: cursor().since, waitMs });
    // Asked after the page, so that no loss falls between the two.
    const [channel] = (await client.status({ channelId, limit: 1 })).teams;
    const lost = { overflow: channel?.lastEvictionWindowSeq ?? -1, expired: channel?.lastExpiredWindowSeq ?? -1 };
    const { last } = position;
    // A service that keeps its data also opens a new epoch at each start, but still knows the last message.
    const isDoubtful = last && epoch !== position.epoch && last.windowSeq > Math.max(lost.overflow, lost.expired);
    return { epoch, messages, lost, isReset: isDoubtful && !(await isStillHeld(client, last)) };
  }

  let page: Awaited<ReturnType<typeof read>> | undefined = await read(0);
  while (page) {
    const { epoch, messages, lost, isReset } = page;
    position = isReset ? { epoch, noticed: {} } : { ...position, epoch };
    if (isReset) yield { type: "reset", cursor: cursor() };
    for (const cause of ["overflow", "expired"] as const) {
      if (lost[cause] <= Math.max(cursor().since, position.noticed[cause] ?? 0)) continue;
      position.noticed[cause] = lost[cause];
      yield { type: "loss", cause, cursor: cursor() };
    }
    for (const message of isReset ? [] : messages) {
      position.last = message;
      yield { type: "message", message, cursor: cursor() };
    }
    try {
      page = await read(WAIT_MS);
    } catch (error) {
      if (!isTransient(error)) throw error;
      yield { type: "disconnected", error, cursor: cursor() };
      page = await retryThroughOutage(error, () => read(0));
      yield { type: "reconnected", cursor: cursor() };
    }
  }
}

async function isStillHeld(client: ChannelClient, { channelId, windowSeq, receivedAt }: WindowMessage) {
  const [held] = (await client.channelMessages(channelId, { after: windowSeq - 1, limit: 1 })).messages;
  return held?.windowSeq === windowSeq && held.receivedAt === receivedAt;
}
