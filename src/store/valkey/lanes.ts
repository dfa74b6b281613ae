import pLimit from "p-limit";

/**
 * How many of one tenant's scripts may be on their way at once. A command's timeout includes its wait behind others,
 * so without a bound a burst of large reads would make a healthy store look hung. Separate lanes keep thousands of
 * woken readers from delaying a post or an agent's turn.
 */
const WIDTHS = { write: 6, read: 4, waitingRead: 2, other: 8 };

export type Lane = keyof typeof WIDTHS;

export class Lanes {
  readonly #limits = {
    write: pLimit(WIDTHS.write),
    read: pLimit(WIDTHS.read),
    waitingRead: pLimit(WIDTHS.waitingRead),
    other: pLimit(WIDTHS.other),
  };
  readonly #lastFailure: Partial<Record<Lane, { error: unknown }>> = {};

  /** When one task fails, those queued behind it fail with it, and do not each wait for a timeout of their own. */
  run<Result>(lane: Lane, task: () => Promise<Result>): Promise<Result> {
    const failureBefore = this.#lastFailure[lane];
    return this.#limits[lane](async () => {
      const failure = this.#lastFailure[lane];
      if (failure !== failureBefore) throw failure?.error;
      try {
        return await task();
      } catch (error) {
        this.#lastFailure[lane] = { error };
        throw error;
      }
    });
  }
}
