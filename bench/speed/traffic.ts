import pLimit from "p-limit";
import type { QhorusEvent } from "../../src/protocol/types.ts";
import type { RunningService } from "../../test/support/service.ts";
import { messageText, promptText } from "./text.ts";

export interface Call {
  path: string;
  /** Makes it a POST. */
  body?: string;
}

/** wrk puts an id of the same length in its place, which it has never sent before, so that no post is a duplicate. */
export const FRESH_ID = 1_999_999_999_999;
/** wrk puts the connection's latest `turnId` in its place. */
const LAST_TURN = "LAST_TURN";

export const range = (count: number, from = 0) => Array.from({ length: count }, (_, index) => from + index);
export const channelId = (channel: number) => `00000000-0000-4000-8000-${String(channel).padStart(12, "0")}`;

let posted = 0;

/** A post with every field that Qhorus sends. */
export function qhorusEvent(channel: number, messageId = posted): QhorusEvent {
  const event = {
    messageId,
    channelName: `case-${channel}/work`,
    channelId: channelId(channel),
    tenancyId: "11111111-2222-4333-8444-555555555555",
    messageType: "STATUS",
    senderId: `worker-${posted++ % 7}`,
    target: null,
    actorType: "AGENT",
    correlationId: null,
    occurredAt: new Date().toISOString().replace("Z", "456789Z"),
    content: messageText(),
    topic: "general",
  };
  return event;
}

/** Agents that each have channels of their own. */
export interface Crowd {
  agents: number[];
  channels: number;
  perChannel: number;
  /** For each agent. All are up to date, and the first is the one that `turnCalls` uses. */
  sessions: number;
}

export const USUAL = { channels: 3, perChannel: 100, sessions: 1 };
export const channelOf = (agent: number, place: number) => 100 * agent + place;

export async function populate({ client }: RunningService, { agents, channels, perChannel, sessions }: Crowd) {
  await pLimit(4).map(agents, async (agent) => {
    const agentId = `agent-${agent}`;
    const own = range(channels).map((place) => channelOf(agent, place));
    await client.associate(agentId, own.map(channelId));
    const events = range(perChannel).flatMap(() => own.map((channel) => qhorusEvent(channel)));
    while (events.length > 0) await client.send(events.splice(0, 1000));
    for (const session of range(sessions)) {
      // Without recap, one turn covers all that is new.
      const { turnId } = await client.turn(agentId, { session: `session-${session}`, recap: false, maxChars: 500 });
      await client.confirm(agentId, turnId);
    }
  });
}

/** The `n`th post to one of an agent's first three channels. */
export function postCall(agent: number, n: number, batchSize = 1): Call {
  const events = range(batchSize, n).map((place) => qhorusEvent(channelOf(agent, place % 3), FRESH_ID));
  return { path: "/messages", body: JSON.stringify(batchSize === 1 ? events[0] : events) };
}

export const readCall = (agent: number, since: number): Call => ({
  path: `/channel-context/agent-${agent}?since=${since}`,
});

export const CALLS_A_TURN = 3;

/** All that a turn asks of the service: a new message, the turn with a prompt, and its confirmation. */
export function turnCalls(agent: number): Call[] {
  const turns = `/channel-context/agent-${agent}/turns`;
  // So many that no text comes round again while its last copy is in the window.
  return range(330).flatMap((n) => [
    postCall(agent, n),
    { path: turns, body: JSON.stringify({ session: "session-0", prompt: promptText() }) },
    { path: `${turns}/${LAST_TURN}/confirm`, body: "" },
  ]);
}
