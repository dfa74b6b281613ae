import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import type { Share } from "./share.ts";

/** A rest lasts this part of the work's time. With the most rests, a line still gets a fifth of all time. */
const REST = { part: 1 / 4, most: 16 };

export interface LineRules {
  /** How many run at once, of one share and in all. */
  widths: { share: number; process: number };
  /** Work is always followed by a rest, which leaves the process and the store to others. */
  rests?: boolean;
}

/** A line in which shares take turns: each has a line of its own, and only the front of that joins the common one. */
export class SharedLine {
  readonly #byShare = new WeakMap<Share, LimitFunction>();
  readonly #common: LimitFunction;
  readonly #rules: LineRules;
  readonly #smaller: readonly SharedLine[];
  readonly #connectionsTaken: () => Promise<void>;
  #present = 0;

  /** It gives way while work piles up in the `smaller` lines. */
  constructor(rules: LineRules, smaller: readonly SharedLine[], connectionsTaken: () => Promise<void>) {
    this.#common = pLimit(rules.widths.process);
    this.#rules = rules;
    this.#smaller = smaller;
    this.#connectionsTaken = connectionsTaken;
  }

  /** `assertWanted` throws once the caller has hung up. */
  async run<Result>(share: Share, assertWanted: () => void, work: () => Promise<Result>): Promise<Result> {
    const own = this.#byShare.get(share) ?? pLimit(this.#rules.widths.share);
    this.#byShare.set(share, own);
    this.#present++;
    try {
      return await share.wait(own, async () => {
        // Else each abandoned request would wait out a turn of all other shares.
        assertWanted();
        return this.#runThenPause(work);
      });
    } finally {
      this.#present--;
    }
  }

  /** Gives the result at once, but keeps its place until the pause is over. */
  #runThenPause<Result>(work: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      void this.#common(async () => {
        const startedAt = performance.now();
        await work().then(resolve, reject);
        const restMs = (performance.now() - startedAt) * REST.part;
        if (this.#rules.rests) await sleep(restMs);
        for (let rests = 1; rests < REST.most && this.#mustGiveWay; rests++) await sleep(restMs);
        await this.#connectionsTaken();
      });
    });
  }

  get #mustGiveWay(): boolean {
    return this.#smaller.some((line) => line.#present > line.#rules.widths.process);
  }
}
