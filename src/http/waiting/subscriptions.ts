import { isDeepStrictEqual } from "node:util";
import type { News } from "../../window/topics.ts";

interface Sleeper {
  wake(): void;
}

/** Callers that wait for the same share an entry, so the index grows with the grants and not with the connections. */
interface Group {
  readonly sleepers: Set<Sleeper>;
  topics: readonly string[];
}

/** Finds the waiting callers that the news of one window concerns. */
export class Subscriptions {
  /** How often news has been heard. */
  heard = 0;
  readonly #byName = new Map<string, Group>();
  readonly #byTopic = new Map<string, Set<Group>>();

  /** `topics` come from an attempt that began when `heard` was `heardBefore`. */
  listen(name: string, sleeper: Sleeper, topics: readonly string[], heardBefore: number): void {
    const group = this.#byName.get(name) ?? { sleepers: new Set(), topics: [] };
    this.#byName.set(name, group);
    const isNewSleeper = !group.sleepers.has(sleeper);
    const hasOtherTopics = !isDeepStrictEqual(group.topics, topics);
    group.sleepers.add(sleeper);
    if (hasOtherTopics) this.#index(group, topics);
    // News during that attempt found nobody listening yet.
    if ((isNewSleeper || hasOtherTopics) && this.heard !== heardBefore) sleeper.wake();
  }

  leave(name: string, sleeper: Sleeper): void {
    const group = this.#byName.get(name);
    if (!group?.sleepers.delete(sleeper) || group.sleepers.size > 0) return;
    this.#index(group, []);
    this.#byName.delete(name);
  }

  notify(news: News): void {
    this.heard++;
    const groups =
      news === "all" ? this.#byName.values() : [...news].flatMap((topic) => [...(this.#byTopic.get(topic) ?? [])]);
    for (const { sleepers } of groups) for (const sleeper of sleepers) sleeper.wake();
  }

  #index(group: Group, topics: readonly string[]): void {
    for (const topic of group.topics) {
      const groups = this.#byTopic.get(topic);
      if (groups?.delete(group) && groups.size === 0) this.#byTopic.delete(topic);
    }
    group.topics = topics;
    for (const topic of topics) this.#byTopic.set(topic, (this.#byTopic.get(topic) ?? new Set()).add(group));
  }
}
