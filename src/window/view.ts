// All that one agent may see at one moment.
import type { Lineage } from "../protocol/cursor.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Vectors } from "../protocol/meaning.ts";
import { CAN_POST } from "../protocol/speaking.ts";
import type { Member, View } from "../protocol/view.ts";
import { isVisible } from "../protocol/visibility.ts";
import { filesOf } from "./activity.ts";
import { lineageOf, newestOf } from "./reads.ts";
import { channelOf } from "./retention.ts";
import { sessionOf } from "./sessions.ts";
import { type Grant, tagsOf } from "./state/agents.ts";
import type { Held } from "./state/messages.ts";
import type { StoredSession } from "./state/sessions.ts";
import type { TenantState } from "./state/state.ts";

export interface ViewQuery {
  /** Leaves out the agent's other channels. */
  channelIds?: readonly string[] | null;
  sessionKey?: string;
  /** An agent that has lately changed files gets them in any case. */
  withMembers?: boolean;
}

export interface WindowView extends View, Lineage {
  epoch: string;
  /** The highest number on the view's channels. */
  lastWindowSeq: number;
  /** When the history began, if that was within a day, and messages from before then would not have expired yet. */
  startedAt: number | undefined;
  /** The session that the query named, also for an unassociated agent. */
  stored: StoredSession | undefined;
  erasures: number;
}

/** The newest messages within the limits of a reply, and every pin. */
export function viewOf(state: TenantState, agentId: string, query: ViewQuery = {}): WindowView {
  const { lineage, counter, now, rules } = state;
  const only = query.channelIds && new Set(query.channelIds);
  const grants = state.agents.get(agentId)?.grants.filter(({ channelId }) => only?.has(channelId) ?? true) ?? [];
  const { taken, cut } = newestOf(state, grants, (each, { tags }) => isVisible(each, agentId, tags));
  const lastCut = cut?.windowSeq ?? -1;
  const held = [...pinsUpTo(state, lastCut, agentId, grants), ...taken.reverse()];
  const files = filesOf(state, agentId);
  const withMembers = query.withMembers || files.length > 0;
  const gapAt = Math.max(lineage.gapAt ?? 0, state.head.gapAt ?? 0);
  return {
    ...lineageOf(state),
    channels: grants.map(({ channelId, tags }) => {
      const { name, lastEvicted, lastExpired } = channelOf(state, channelId);
      const members = withMembers && tags.includes(CAN_POST) ? membersOf(state, channelId, agentId) : undefined;
      return { channelId, channelName: name, tags, lastEvicted: Math.max(lastEvicted, lastCut), lastExpired, members };
    }),
    messages: held.map((each) => state.parse(each)),
    receipts: receiptsOf(state, held),
    vectors: vectorsOf(state, held),
    files,
    currentWindowSeq: counter.seq,
    lastWindowSeq: Math.max(0, ...grants.map(({ channelId }) => channelOf(state, channelId).lastSeq)),
    startedAt: now - lineage.startedAt < Math.min(rules.ttlMs, LIMITS.startNoticeMs) ? lineage.startedAt : undefined,
    gapAt: gapAt >= lineage.startedAt ? gapAt : undefined,
    stored: sessionOf(state, agentId, query.sessionKey ?? ""),
    erasures: counter.erasures ?? 0,
  };
}

function pinsUpTo({ messages }: TenantState, last: number, agentId: string, grants: readonly Grant[]): Held[] {
  const pinsOf = (grant: Grant) =>
    [...messages.index.pinsByChannel.of(grant.channelId).descending({ windowSeq: last + 1 })].filter((pin) =>
      isVisible(pin, agentId, grant.tags),
    );
  return grants.flatMap(pinsOf).sort((a, b) => a.windowSeq - b.windowSeq);
}

function membersOf(state: TenantState, channelId: string, readerId: string): Member[] {
  const others = [...state.agents.index.byChannel.of(channelId).ascending()].filter(
    ({ agentId }) => agentId !== readerId,
  );
  return others.map((agent) => ({
    agentId: agent.agentId,
    tags: tagsOf(agent, channelId),
    lastActiveAt: state.activities.get(agent.agentId)?.lastActiveAt,
    files: filesOf(state, agent.agentId),
  }));
}

export function receiptsOf({ receipts }: TenantState, messages: readonly Pick<Held, "windowSeq">[]) {
  const found = new Map<number, readonly string[]>();
  for (const { windowSeq } of messages) {
    const receipt = receipts.get(windowSeq);
    if (receipt) found.set(windowSeq, receipt.seenBy);
  }
  return found;
}

function vectorsOf({ embeddings, rules }: TenantState, messages: readonly Held[]) {
  const found = new Map<number, Vectors>();
  for (const { windowSeq } of messages) {
    const embedding = embeddings.get(windowSeq);
    if (embedding && embedding.modelId === rules.modelId) found.set(windowSeq, embedding.vectors);
  }
  return found;
}
