import assert from "node:assert/strict";
import { request } from "undici";
import type { QhorusEvent } from "../../src/protocol/types.ts";
import type { RunningService } from "../../test/support/service.ts";
import { messageText, promptText } from "./text.ts";

export const range = (count: number, from = 0) => Array.from({ length: count }, (_, index) => from + index);
export const channelId = (channel: number) => `00000000-0000-4000-8000-${String(channel).padStart(12, "0")}`;

let posted = 0;

/** A post with every field that Qhorus sends. */
export function qhorusEvent(channel: number): QhorusEvent {
  const event = {
    messageId: posted,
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
}

export const USUAL = { channels: 3, perChannel: 100 };
export const channelOf = (agent: number, place: number) => 100 * agent + place;

export async function populate(service: RunningService, { agents, channels, perChannel }: Crowd): Promise<void> {
  for (const agent of agents) {
    const own = range(channels).map((place) => channelOf(agent, place));
    await service.client.associate(`agent-${agent}`, own.map(channelId));
    const events = range(perChannel).flatMap(() => own.map((channel) => qhorusEvent(channel)));
    while (events.length > 0) await service.client.send(events.splice(0, 1000));
  }
}

/** A turn with a full briefing of the default size, and its confirmation. */
export async function takeTurn({ client }: RunningService, agent: number, prompt = promptText()): Promise<string> {
  const { turnId, text } = await client.turn(`agent-${agent}`, { session: "main", prompt });
  assert.ok(text.length > 2000, "a briefing is nearly empty");
  await client.confirm(`agent-${agent}`, turnId);
  return text;
}

/** Lighter than the client, which would take CPU time from the service. Rejects unless all `count` are stored. */
export async function postBody({ url }: RunningService, body: string, count = 1): Promise<void> {
  const reply = await (await request(`${url}/messages`, { method: "POST", body })).body.text();
  assert.equal(JSON.parse(reply).accepted, count, reply);
}

/** Single posts, as fast as 16 connections can send them for a second. Gives each service's posts a second. */
export async function postRates(services: RunningService[]): Promise<number[]> {
  const started = performance.now();
  const countPosts = async (service: RunningService) => {
    let count = 0;
    const connection = async (channel: number) => {
      for (; performance.now() < started + 1000; count++) await postBody(service, JSON.stringify(qhorusEvent(channel)));
    };
    await Promise.all(range(16 / services.length).map(connection));
    return count;
  };
  const counts = await Promise.all(services.map(countPosts));
  return counts.map((count) => (1000 * count) / (performance.now() - started));
}
