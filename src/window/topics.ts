// What a change is about, so that it costs nothing for the waiting callers whom it does not concern.
import type { Held } from "./state/messages.ts";
import type { TenantState } from "./state/state.ts";
import type { RowChange } from "./state/table.ts";

/** "all" where anything may have changed. */
export type News = ReadonlySet<string> | "all";

export const TOPIC = {
  grantsOf: (agentId: string) => `grants ${agentId}`,
  anyMessageOn: (channelId: string) => `on ${channelId}`,
  /** This and the next two are only for messages that could wake someone. */
  messageTo: (channelId: string, target: string) => `to ${JSON.stringify([channelId, target])}`,
  messageFrom: (channelId: string, senderId: string) => `from ${JSON.stringify([channelId, senderId])}`,
  /** Messages without a `correlationId` share their channel's thread. */
  messageInThread: ({ correlationId, channelId }: Pick<Held, "correlationId" | "channelId">) =>
    correlationId === null ? `unthreaded ${channelId}` : `thread ${correlationId}`,
};

export function topicsOf(state: TenantState, changes: readonly RowChange[]): Set<string> {
  const topics = new Set<string>();
  for (const { table, key, before, after } of changes) {
    if (table.kind === state.agents.kind) topics.add(TOPIC.grantsOf(key));
    if (table.kind !== state.messages.kind || before !== undefined) continue;
    const { channelId, senderId, target, isRemark, claimsPerson } = after as Held;
    topics.add(TOPIC.anyMessageOn(channelId));
    if (target !== undefined && (claimsPerson || !isRemark)) topics.add(TOPIC.messageTo(channelId, target));
    if (isRemark) continue;
    topics.add(TOPIC.messageFrom(channelId, senderId)).add(TOPIC.messageInThread(after as Held));
  }
  return topics;
}
