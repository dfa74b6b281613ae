import { Refusal } from "../protocol/problem.ts";
import { Subscriptions } from "./subscriptions.ts";
import type { TenantWindow } from "./tenant-window.ts";

/** Emits "close" when the caller hangs up. */
export interface Connection {
  readonly destroyed: boolean;
  once(event: "close", listener: () => void): unknown;
  off(event: "close", listener: () => void): unknown;
}

export interface Attempt<Answer> {
  answer: Answer;
  hasNews: boolean;
  isAssociated: boolean;
  /** What to wait for before the next attempt. */
  topics: readonly string[];
}

export interface Wait<Answer> {
  window: TenantWindow;
  /** The same for all who would name the same topics. */
  name: string;
  attempt(): Promise<Attempt<Answer>>;
  waitMs: number;
  connection: Connection;
  revoked?: AbortSignal;
}

class Waiter {
  isOver = false;
  #isWoken = false;
  #resume: (() => void) | undefined;

  readonly wake = (): void => {
    this.#isWoken = true;
    this.#resume?.();
  };

  readonly end = (): void => {
    this.isOver = true;
    this.wake();
  };

  /** Returns at once if a wake-up came since the last sleep. */
  async sleep(): Promise<void> {
    if (!this.#isWoken) await new Promise<void>((resolve) => (this.#resume = resolve));
    this.#isWoken = false;
  }
}

/** Holds calls that have nothing to report. News carries no data: it only causes a fresh attempt, under the rights of that moment. */
export class WaitingRoom {
  readonly #waiters = new Set<Waiter>();
  readonly #subscriptions = new Map<TenantWindow, Subscriptions>();
  readonly #places: number;
  #isClosed = false;

  constructor(places: number) {
    this.#places = places;
  }

  get size(): number {
    return this.#waiters.size;
  }

  /** Gives the first answer with news. Otherwise it gives the last, when the time is up or the agent's last channel goes. */
  async wait<Answer>({ window, name, attempt, waitMs, connection, revoked }: Wait<Answer>): Promise<Answer> {
    const subscriptions = this.#subscriptionsOf(window);
    const waiter = new Waiter();
    waiter.isOver = waitMs === 0;
    const timer = setTimeout(waiter.end, waitMs);
    connection.once("close", waiter.end);
    revoked?.addEventListener("abort", waiter.end);
    const mustEnd = () => revoked?.aborted || connection.destroyed || this.#isClosed;
    try {
      for (let wasAssociated = false; ; ) {
        const [heardBefore, isLast] = [subscriptions.heard, waiter.isOver];
        const { answer, hasNews, isAssociated, topics } = await attempt();
        if (isLast || hasNews || (wasAssociated && !isAssociated) || mustEnd()) return answer;
        wasAssociated = isAssociated;
        this.#admit(waiter);
        subscriptions.listen(name, waiter, topics, heardBefore);
        await waiter.sleep();
        if (mustEnd()) return answer;
      }
    } finally {
      clearTimeout(timer);
      connection.off("close", waiter.end);
      revoked?.removeEventListener("abort", waiter.end);
      subscriptions.leave(name, waiter);
      this.#waiters.delete(waiter);
    }
  }

  /** Answers everyone now, and holds nobody from here on. */
  close(): void {
    this.#isClosed = true;
    for (const waiter of this.#waiters) waiter.end();
  }

  #admit(waiter: Waiter): void {
    if (!this.#waiters.has(waiter) && this.#waiters.size >= this.#places) {
      throw new Refusal("too_many_waiting", `${this.#places} callers are waiting; retry, or call without waitMs`);
    }
    this.#waiters.add(waiter);
  }

  #subscriptionsOf(window: TenantWindow): Subscriptions {
    const known = this.#subscriptions.get(window);
    if (known) return known;
    const subscriptions = new Subscriptions();
    window.watch((news) => subscriptions.notify(news));
    this.#subscriptions.set(window, subscriptions);
    return subscriptions;
  }
}
