import type { Change } from "./store.ts";

interface Sleeper {
  wake(): void;
}

/** The readers of one agent share an entry, so the index grows with the grants and not with the connections. */
interface WaitingAgent {
  readonly sleepers: Set<Sleeper>;
  channelIds: readonly string[];
}

/** Finds the waiting readers that a change in one window concerns. A post costs nothing for those on other channels. */
export class WakeIndex {
  /** How many changes have been heard. */
  changes = 0;
  readonly #byAgent = new Map<string, WaitingAgent>();
  readonly #byChannel = new Map<string, Set<WaitingAgent>>();

  /** `channelIds` come from a read that began when `changes` was `changesBefore`. */
  listen(agentId: string, sleeper: Sleeper, channelIds: readonly string[], changesBefore: number): void {
    const agent = this.#byAgent.get(agentId) ?? { sleepers: new Set(), channelIds: [] };
    this.#byAgent.set(agentId, agent);
    const isNewSleeper = !agent.sleepers.has(sleeper);
    const hasOtherChannels = !isSameList(agent.channelIds, channelIds);
    agent.sleepers.add(sleeper);
    if (hasOtherChannels) this.#index(agent, channelIds);
    // A change heard during that read found nobody listening yet.
    if ((isNewSleeper || hasOtherChannels) && this.changes !== changesBefore) sleeper.wake();
  }

  leave(agentId: string, sleeper: Sleeper): void {
    const agent = this.#byAgent.get(agentId);
    if (!agent?.sleepers.delete(sleeper) || agent.sleepers.size > 0) return;
    this.#index(agent, []);
    this.#byAgent.delete(agentId);
  }

  notify(change: Change): void {
    this.changes++;
    for (const agent of this.#concerned(change)) for (const sleeper of agent.sleepers) sleeper.wake();
  }

  #concerned(change: Change): Iterable<WaitingAgent> {
    if (change.kind === "unknown") return this.#byAgent.values();
    if (change.kind === "agent") return [this.#byAgent.get(change.agentId) ?? []].flat();
    return [...new Set(change.channelIds)].flatMap((channelId) => [...(this.#byChannel.get(channelId) ?? [])]);
  }

  #index(agent: WaitingAgent, channelIds: readonly string[]): void {
    for (const channelId of agent.channelIds) {
      const agents = this.#byChannel.get(channelId);
      if (agents?.delete(agent) && agents.size === 0) this.#byChannel.delete(channelId);
    }
    agent.channelIds = channelIds;
    for (const channelId of channelIds) {
      this.#byChannel.set(channelId, (this.#byChannel.get(channelId) ?? new Set()).add(agent));
    }
  }
}

function isSameList(a: readonly string[], b: readonly string[]): boolean {
  return a === b || (a.length === b.length && a.every((item, index) => item === b[index]));
}
