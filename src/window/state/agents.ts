import { compareIds } from "../../protocol/ids.ts";
import { Grouped, Sorted, Sum } from "./indexes.ts";
import { type Journal, Table } from "./table.ts";

export interface Grant {
  readonly channelId: string;
  readonly tags: readonly string[];
}

export interface Agent {
  readonly agentId: string;
  /** In the order granted, and never empty. */
  readonly grants: readonly Grant[];
}

/** Apart from its grants, which may be many and seldom change. Times are in milliseconds since 1970. */
export interface Activity {
  readonly lastActiveAt?: number;
  /** When it was woken lately. */
  readonly wakes?: readonly number[];
}

/** A channel is known while it has messages or readers. */
export interface Channel {
  readonly id: string;
  readonly name: string | null;
  readonly lastSeq: number;
  readonly lastActivityMs: number;
  readonly lastEvicted: number;
  readonly lastExpired: number;
}

type Named = Pick<Agent, "agentId">;

const byAgentId = (a: Named, b: Named) => compareIds(a.agentId, b.agentId);

/** Each channel counts one, and so does each tag on each channel. */
export function countGrants(grants: readonly Grant[]): number {
  return grants.reduce((sum, grant) => sum + 1 + grant.tags.length, 0);
}

export function tagsOf({ grants }: Agent, channelId: string): readonly string[] {
  return grants.find((grant) => grant.channelId === channelId)?.tags ?? [];
}

export const aliasKey = (channelId: string, tag: string) => JSON.stringify([channelId, tag]);

function aliasesIn({ channelId, tags }: Grant): string[] {
  return tags.filter((tag) => tag.startsWith("instance:")).map((tag) => aliasKey(channelId, tag));
}

export function agentTable(journal: Journal) {
  const index = {
    byId: new Sorted<Agent, Named>(byAgentId),
    byChannel: new Grouped<Agent, Named>(({ grants }) => grants.map(({ channelId }) => channelId), byAgentId),
    byAlias: new Grouped<Agent, Named>(({ grants }) => grants.flatMap(aliasesIn), byAgentId),
    grants: new Sum<Agent>(({ grants }) => countGrants(grants)),
  };
  return new Table<Agent, typeof index>("agent", journal, index);
}

export function channelTable(journal: Journal) {
  const index = { byId: new Sorted<Channel, Pick<Channel, "id">>((a, b) => compareIds(a.id, b.id)) };
  return new Table<Channel, typeof index>("channel", journal, index);
}
