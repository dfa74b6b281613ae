import type { QhorusEvent } from "../../src/protocol/types.ts";
import type { RunningService } from "../../test/support/service.ts";
import type { Call } from "./load.ts";

const WORDS =
  "budget order invoice review deploy pantry delivery warning schedule report checked updated pending the of for".split(
    " ",
  );

export const range = (count: number, from = 0) => Array.from({ length: count }, (_, index) => from + index);
export const channelId = (channel: number) => `00000000-0000-4000-8000-${String(channel).padStart(12, "0")}`;

/** A post with every field that Qhorus sends, and about 200 characters of content. */
export function qhorusEvent(id: number, channel: number): QhorusEvent {
  const words = range(40).map((place) => WORDS[(id * 7 + place * (1 + (id % 5)) + place ** 2) % WORDS.length]);
  const event = {
    messageId: id,
    channelName: `case-${channel}/work`,
    channelId: channelId(channel),
    tenancyId: "11111111-2222-4333-8444-555555555555",
    messageType: "STATUS",
    senderId: `worker-${id % 7}`,
    target: null,
    actorType: "AGENT",
    correlationId: null,
    occurredAt: "2026-12-25T10:00:00.123456789Z",
    content: `Report ${id}: ${words.join(" ")}`.slice(0, 200),
    topic: "general",
  };
  return event;
}

/** Gives each of `count` agents three neighbouring channels of `count`, and fills each channel. */
export async function populate({ client }: RunningService, count: number, perChannel: number): Promise<void> {
  for (let from = 0; from < count; from += 50) {
    const agents = range(Math.min(50, count - from), from);
    await Promise.all(
      agents.map((agent) =>
        client.associate(
          `agent-${agent}`,
          range(3, agent).map((n) => channelId(n % count)),
        ),
      ),
    );
  }
  for (let from = 0; from < count * perChannel; from += 1000) {
    await client.send(range(Math.min(1000, count * perChannel - from), from).map((id) => qhorusEvent(id, id % count)));
  }
}

/** Only the required fields and the content, as a script might send. */
export function shortEvent(id: number, channel: number): QhorusEvent {
  const { channelId, senderId, messageType, content } = qhorusEvent(id, channel);
  return { channelId, senderId, messageType, content };
}

/** So many different posts that each has left its channel before the cycle comes round to it. */
export function posts(count: number, channels: number, batchSize = 1, event = qhorusEvent): Call[] {
  const eventOf = (n: number) => event(10_000_000 + n, scattered(n, channels));
  return range(count).map((n) => ({
    path: "/messages",
    body: JSON.stringify(batchSize === 1 ? eventOf(n) : range(batchSize, n * batchSize).map(eventOf)),
  }));
}

export function reads(count: number, agents: number, query: string): Call[] {
  return range(count).map((n) => ({ path: `/channel-context/agent-${scattered(n, agents)}?${query}` }));
}

/** Nine reads, then a post. The posts have no messageId, so that none is a duplicate however often it is sent. */
export function mixed(agents: number, query: string): Call[] {
  const writes = range(agents).map((n) => JSON.stringify({ ...qhorusEvent(n, scattered(n, agents)), messageId: null }));
  return reads(10 * agents, agents, query).flatMap((read, n) =>
    n % 9 ? [read] : [{ path: "/messages", body: writes[(n / 9) % agents] }, read],
  );
}

/** Visits every number below `count`, far from its neighbours in memory. */
const scattered = (n: number, count: number) => (n * 7919) % count;
