import { Refusal } from "../protocol/problem.ts";
import type { TenantWindow, WindowRead } from "./store.ts";
import { WakeIndex } from "./wake-index.ts";

/** Emits "close" when the reader hangs up. */
export interface Connection {
  readonly destroyed: boolean;
  once(event: "close", listener: () => void): unknown;
  off(event: "close", listener: () => void): unknown;
}

export interface Reader {
  window: TenantWindow;
  agentId: string;
  since: number;
  /** Reads the agent's window from `since`, with its channels. */
  readOnce(): Promise<WindowRead>;
}

class Waiter {
  /** Answers with its last read, which had nothing to report. */
  dismiss = () => {};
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

/** Holds reads that have nothing to report. A wake-up carries no data: it only causes a fresh read. */
export class WaitingRoom {
  readonly #waiters = new Set<Waiter>();
  readonly #indexes = new Map<TenantWindow, WakeIndex>();
  readonly #places: number;
  #isClosed = false;

  constructor(places: number) {
    this.#places = places;
  }

  get size(): number {
    return this.#waiters.size;
  }

  read(reader: Reader, waitMs: number, connection: Connection, revoked?: AbortSignal): Promise<WindowRead> {
    const index = this.#indexOf(reader.window);
    const waiter = new Waiter();
    const timer = setTimeout(waiter.end, waitMs);
    connection.once("close", waiter.end);
    revoked?.addEventListener("abort", waiter.end);
    const reading = new Promise<WindowRead>((resolve, reject) => {
      const mustEnd = () => Boolean(revoked?.aborted || connection.destroyed || this.#isClosed);
      this.#readUntilNews(reader, waiter, index, mustEnd, resolve).catch(reject);
    });
    return reading.finally(() => {
      clearTimeout(timer);
      connection.off("close", waiter.end);
      revoked?.removeEventListener("abort", waiter.end);
      index.leave(reader.agentId, waiter);
      this.#waiters.delete(waiter);
    });
  }

  /** Answers everyone now, and holds nobody from here on. A remote store could not read for them all in time. */
  close(): void {
    this.#isClosed = true;
    for (const waiter of this.#waiters) {
      waiter.dismiss();
      waiter.end();
    }
  }

  async #readUntilNews(
    { agentId, since, readOnce }: Reader,
    waiter: Waiter,
    index: WakeIndex,
    mustEnd: () => boolean,
    answer: (read: WindowRead) => void,
  ): Promise<void> {
    let wasAssociated = false;
    do {
      const changesBefore = index.changes;
      const isLastRead = waiter.isOver;
      const read = await readOnce();
      const lostAccess = wasAssociated && !read.agentHasAssociation;
      if (isLastRead || lostAccess || hasNews(read, since) || mustEnd()) return answer(read);
      wasAssociated = read.agentHasAssociation;
      waiter.dismiss = () => answer(read);
      this.#admit(waiter);
      index.listen(agentId, waiter, read.channelIds, changesBefore);
      await waiter.sleep();
    } while (!mustEnd());
    waiter.dismiss();
  }

  #admit(waiter: Waiter): void {
    if (!this.#waiters.has(waiter) && this.#waiters.size >= this.#places) {
      throw new Refusal("too_many_waiting", `${this.#places} readers are waiting; retry, or read without waitMs`);
    }
    this.#waiters.add(waiter);
  }

  #indexOf(window: TenantWindow): WakeIndex {
    const known = this.#indexes.get(window);
    if (known) return known;
    const index = new WakeIndex();
    window.watch((change) => index.notify(change));
    this.#indexes.set(window, index);
    return index;
  }
}

function hasNews(read: WindowRead, since: number): boolean {
  const lastLoss = Math.max(read.lastEvictionWindowSeq, read.lastExpiredWindowSeq);
  return read.messages.length > 0 || read.cursorReset || lastLoss > since;
}
