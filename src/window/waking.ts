// Who is woken, and how often. What is a reason to wake is the business of src/requests.
import { LIMITS } from "../protocol/limits.ts";
import type { Wake } from "../protocol/types.ts";
import type { View } from "../protocol/view.ts";
import { Addressee, bareName } from "../requests/addressing.ts";
import { threadOf } from "../requests/steps.ts";
import { reasonsToWake, wakeText } from "../requests/waking.ts";
import { NO_RECEIPT } from "./state/messages.ts";
import type { TenantState } from "./state/state.ts";
import { TOPIC } from "./topics.ts";
import { viewOf } from "./view.ts";

const HOUR_MS = 3_600_000;

export interface WakeClaim {
  wake?: Wake;
  /** There was a reason, but the agent has been woken as often as it may be. */
  isWithheld: boolean;
  isAssociated: boolean;
  /** The news that could bring a reason. */
  topics: string[];
}

/** Takes the oldest reason to wake the agent for the caller alone. */
export function claimWake(state: TenantState, agentId: string, channelIds?: readonly string[]): WakeClaim {
  const { receipts, activities, now, rules } = state;
  // The whole view, since a request may have been closed on another channel.
  const view = viewOf(state, agentId);
  const none = { isWithheld: false, isAssociated: view.channels.length > 0, topics: topicsFor(view, agentId) };
  // A time far ahead comes from a clock that was wrong, and must not hold wakes back until then.
  const isWithin = (ms: number) => (at: number) => Math.abs(now - at) < ms;
  const reason = reasonsToWake(view, agentId, now).find(({ windowSeq, channelId }) => {
    const given = receipts.get(windowSeq)?.wakes.flatMap((wake) => (wake.agentId === agentId ? wake.at : [])) ?? [];
    const isDue = given.length < LIMITS.wakesPerMessage && !given.some(isWithin(LIMITS.wakeAgainMs));
    return isDue && (channelIds?.includes(channelId) ?? true);
  });
  if (!reason) return none;

  const activity = activities.get(agentId);
  const lately = activity?.wakes?.filter(isWithin(HOUR_MS)) ?? [];
  if (lately.length >= (rules.wakesPerHour ?? 0)) return { ...none, isWithheld: true };
  const { windowSeq, channelId } = reason;
  const receipt = receipts.get(windowSeq) ?? NO_RECEIPT;
  receipts.set(windowSeq, { ...receipt, wakes: [...receipt.wakes, { agentId, at: now }] });
  activities.set(agentId, { ...activity, wakes: [...lately, now] });
  return { ...none, wake: { windowSeq, channelId, text: wakeText(reason) } };
}

/** Messages to it, and in the threads that it has written in. Its own may begin another such thread. */
function topicsFor({ channels, messages }: View, agentId: string): string[] {
  const topics = new Set([TOPIC.grantsOf(agentId)]);
  for (const { channelId, tags } of channels) {
    for (const name of [agentId, `instance:${agentId}`, ...tags, ...tags.map(bareName)]) {
      topics.add(TOPIC.messageTo(channelId, name)).add(TOPIC.messageFrom(channelId, name));
    }
  }
  for (const message of messages.filter(new Addressee(agentId, channels).wrote)) {
    const correlationId = threadOf(message);
    // A request without a correlationId can be answered under its number, or without one.
    if (correlationId !== null)
      topics.add(TOPIC.messageInThread(message)).add(TOPIC.messageInThread({ ...message, correlationId }));
  }
  return [...topics];
}
