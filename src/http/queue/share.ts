import type { LimitFunction } from "p-limit";
import { Refusal } from "../../protocol/problem.ts";

/** With fewer than this waiting before it, a request is no part of a flood. */
const SHORT_LINE = 4;

/** One tenant's requests of one kind. They answer for their own load, and for nobody else's. */
export class Share {
  readonly #patienceMs: number;
  #running = 0;
  #busySince = 0;
  #busyMs = 0;

  constructor(patienceMs: number) {
    this.#patienceMs = patienceMs;
  }

  /** Runs `work`, and counts its time against the share. */
  async spend<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#running++ === 0) this.#busySince = performance.now();
    try {
      return await work();
    } finally {
      if (--this.#running === 0) this.#busyMs += performance.now() - this.#busySince;
    }
  }

  /** Runs `work` in its turn. In a long line it is refused after `patienceMs`, once the share has itself spent half as much. */
  wait<Result>(line: LimitFunction, work: () => Promise<Result>): Promise<Result> {
    const patienceMs = this.#patienceMs;
    if (line.pendingCount < SHORT_LINE || patienceMs === Infinity) return line(work);
    return new Promise((resolve, reject) => {
      const mostSpentMs = this.#spentMs + patienceMs / 2;
      let isRefused = false;
      const review = () => {
        isRefused = this.#spentMs >= mostSpentMs;
        if (isRefused)
          reject(new Refusal("too_busy", "too many reads of this agent or its tenant are waiting; try again"));
        else timer = setTimeout(review, patienceMs / 8);
      };
      let timer = setTimeout(review, patienceMs);
      void line(async () => {
        clearTimeout(timer);
        if (!isRefused) await work().then(resolve, reject);
      });
    });
  }

  get #spentMs(): number {
    return this.#busyMs + (this.#running > 0 ? performance.now() - this.#busySince : 0);
  }
}
