import pLimit, { type LimitFunction } from "p-limit";
import { Refusal } from "../../protocol/problem.ts";
import type { TenantWindow } from "../../window/store.ts";

/** With fewer than this waiting before it, a request is late through others' load, and is not refused for that. */
const SHORT_LINE = 4;

type Work<Result> = () => Promise<Result>;

export interface Widths {
  tenant: number;
  process: number;
}

/** Runs `work` in its turn. In a long line it is refused if that has not come by `deadline`, a time of `performance.now`. */
export function inLine<Result>(line: LimitFunction, deadline: number, work: Work<Result>): Promise<Result> {
  if (line.pendingCount < SHORT_LINE || deadline === Infinity) return line(work);
  return new Promise((resolve, reject) => {
    let isRefused = false;
    const timer = setTimeout(
      () => {
        isRefused = true;
        reject(new Refusal("too_busy", "too many reads of this agent or its tenant are waiting; try again"));
      },
      Math.max(1, deadline - performance.now()),
    );
    void line(async () => {
      clearTimeout(timer);
      if (!isRefused) await work().then(resolve, reject);
    });
  });
}

/** A line in which tenants take turns: each has a line of its own, and only the front of that joins the shared one. */
export class SharedLine {
  readonly #byTenant = new WeakMap<TenantWindow, LimitFunction>();
  readonly #shared: LimitFunction;
  readonly #tenantWidth: number;
  readonly #pause: (workedMs: number) => Promise<void>;

  /** Work gives its result at once, but keeps its place until `pause` is over. */
  constructor(widths: Widths, pause: (workedMs: number) => Promise<void>) {
    this.#shared = pLimit(widths.process);
    this.#tenantWidth = widths.tenant;
    this.#pause = pause;
  }

  run<Result>(tenant: TenantWindow, deadline: number, work: Work<Result>): Promise<Result> {
    const own = this.#byTenant.get(tenant) ?? pLimit(this.#tenantWidth);
    this.#byTenant.set(tenant, own);
    return inLine(own, deadline, () => this.#runThenPause(work));
  }

  #runThenPause<Result>(work: Work<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      void this.#shared(async () => {
        const startedAt = performance.now();
        await work().then(resolve, reject);
        await this.#pause(performance.now() - startedAt);
      });
    });
  }
}
