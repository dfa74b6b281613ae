import type { FastifyRequest } from "fastify";
import { Refusal } from "../../protocol/problem.ts";
import type { TenantWindow } from "../../window/tenant-window.ts";
import { ReadQueue } from "../read-queue.ts";
import { Subscriptions } from "./subscriptions.ts";

interface Attempt<Answer> {
  answer: Answer;
  hasNews: boolean;
  isAssociated: boolean;
  /** What to wait for before the next attempt. */
  topics: readonly string[];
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
  /** One post can wake thousands, so they have a queue of their own, which refuses none. */
  readonly #queue: ReadQueue;
  #isClosed = false;

  constructor(places: number, connectionsTaken: () => Promise<void>) {
    this.#places = places;
    this.#queue = new ReadQueue(Infinity, connectionsTaken);
  }

  get size(): number {
    return this.#waiters.size;
  }

  /**
   * Gives the first answer with news. Otherwise it gives the last, when the time is up or the agent's last channel goes.
   * `name` is the same for all who would name the same topics.
   */
  async wait<Answer>(request: FastifyRequest, name: string, waitMs: number, attempt: () => Promise<Attempt<Answer>>) {
    const { window, revoked } = request.caller;
    // The request itself closes as soon as its body has been read. Any number may be pipelined on one socket.
    const connection = request.raw.socket.setMaxListeners(0);
    const subscriptions = this.#subscriptionsOf(window);
    const waiter = new Waiter();
    waiter.isOver = waitMs === 0;
    const timer = setTimeout(waiter.end, waitMs);
    connection.once("close", waiter.end);
    revoked.addEventListener("abort", waiter.end);
    const mustEnd = () => revoked.aborted || connection.destroyed || this.#isClosed;
    try {
      for (let wasAssociated = false; ; ) {
        const [heardBefore, isLast] = [subscriptions.heard, waiter.isOver];
        const { answer, hasNews, isAssociated, topics } = await this.#queue.run(request, attempt, name);
        const isDone = isLast || hasNews || (wasAssociated && !isAssociated);
        if (!isDone && !mustEnd()) {
          wasAssociated = isAssociated;
          this.#admit(waiter);
          subscriptions.listen(name, waiter, topics, heardBefore);
          await waiter.sleep();
        }
        if (!isDone && !mustEnd()) continue;
        request.server.gate.readmit(request);
        return answer;
      }
    } finally {
      clearTimeout(timer);
      connection.off("close", waiter.end);
      revoked.removeEventListener("abort", waiter.end);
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
