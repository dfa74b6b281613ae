import pLimit, { type LimitFunction } from "p-limit";
import { Refusal } from "../../protocol/problem.ts";

/**
 * How many scripts may be on their way at once. A command's timeout includes its wait behind others, so without a bound a
 * burst of reads would make a healthy store look hung. Separate lanes keep reads from delaying a post or a turn, and the narrower
 * bound for each tenant lets the tenants take turns.
 */
const WIDTHS = {
  write: { tenant: 6, replica: 8 },
  read: { tenant: 8, replica: 12 },
  view: { tenant: 8, replica: 12 },
  waitingRead: { tenant: 2, replica: 4 },
  other: { tenant: 8, replica: 16 },
};

export type Lane = keyof typeof WIDTHS;
type LaneLimits = Record<Lane, LimitFunction>;

export function limitsFor(scope: "tenant" | "replica"): LaneLimits {
  return Object.fromEntries(
    Object.entries(WIDTHS).map(([lane, widths]) => [lane, pLimit(widths[scope])]),
  ) as LaneLimits;
}

export class Outage extends Refusal {
  constructor() {
    super("store_unavailable", "the store is unavailable; a write may or may not have been applied");
  }
}

/** One tenant's lanes. */
export class Lanes {
  readonly #own = limitsFor("tenant");
  readonly #shared: LaneLimits;
  readonly #lastOutage: Partial<Record<Lane, Outage>> = {};

  constructor(shared: LaneLimits) {
    this.#shared = shared;
  }

  /** When one task meets an outage, those queued behind it fail with it, and do not each wait for a timeout of their own. */
  run<Result>(lane: Lane, task: () => Promise<Result>, assertWanted?: () => void): Promise<Result> {
    const outageBefore = this.#lastOutage[lane];
    return this.#own[lane](this.#shared[lane], async () => {
      assertWanted?.();
      if (this.#lastOutage[lane] !== outageBefore) throw this.#lastOutage[lane];
      try {
        return await task();
      } catch (error) {
        if (error instanceof Outage) this.#lastOutage[lane] = error;
        throw error;
      }
    }) as Promise<Result>;
  }
}
