import type { ChannelClient } from "../client/client.ts";
import { isTransient } from "../client/errors.ts";
import { type FollowEvent, retryThroughOutage, WAIT_MS } from "../client/follow.ts";
import { START } from "../protocol/cursor.ts";
import type { ChannelMessages, WindowMessage } from "../protocol/types.ts";

/** All that a channel holds, and then each new message, through outages and restarts. */
export async function* followChannel(client: ChannelClient, channelId: string): AsyncGenerator<FollowEvent> {
  let cursor = START;
  let last: WindowMessage | undefined;
  let page: ChannelMessages | undefined = await client.channelMessages(channelId);
  const read = (waitMs: number) => client.channelMessages(channelId, { after: cursor.since, waitMs });
  while (page) {
    const { epoch, messages } = page;
    // In another epoch the numbers may have gone back, so the channel is read again and times tell what is new.
    if (epoch !== cursor.epoch && cursor.since > 0) cursor = { since: 0, epoch };
    else {
      for (const message of messages) {
        cursor = { since: message.windowSeq, epoch };
        if (last && message.windowSeq <= last.windowSeq && message.receivedAt <= last.receivedAt) continue;
        last = message;
        yield { type: "message", message, cursor };
      }
    }
    try {
      page = await read(WAIT_MS);
    } catch (error) {
      if (!isTransient(error)) throw error;
      yield { type: "disconnected", error, cursor };
      page = await retryThroughOutage(error, () => read(0));
      yield { type: "reconnected", cursor };
    }
  }
}
