import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { FastifyRequest } from "fastify";
import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import { Refusal } from "../protocol/problem.ts";
import { type Effort, type TenantWindow, TooHeavy } from "../window/store.ts";
import { agentIdOf } from "./access/gate.ts";

/** How many of one agent's requests run at once. Its turns run one by one, so that they do not conflict. */
const WIDTHS = { read: 4, briefing: 1 };
/** After heavy work the process rests for this share of its time, in which it takes connections and light work. */
const REST_SHARE = 1 / 4;

/** An agent that floods keeps its queue, since each request renews it. */
const AGENTS_TRACKED = 1024;

/** The caller hung up, so nobody is left to answer. */
export class Abandoned extends Error {}

interface TenantQueues {
  readonly byAgent: LRUCache<string, LimitFunction>;
  readonly heavy: LimitFunction;
}

/**
 * Keeps one caller's reads from starving another's. A request first waits for its own agent's earlier ones, and is then
 * tried as a light read. Heavy ones run one at a time, with the tenants taking turns. Posts never come through here.
 */
export class ReadQueue {
  readonly #tenants = new WeakMap<TenantWindow, TenantQueues>();
  readonly #heavy = pLimit(1);
  readonly #patienceMs: number;

  /** A request that has waited `patienceMs` behind its own agent's is refused. */
  constructor(patienceMs: number) {
    this.#patienceMs = patienceMs;
  }

  /** For a read of the window route. One that was asked to wait is never refused for waiting. */
  read<Result>(
    request: FastifyRequest,
    isPatient: boolean,
    work: (effort: Effort) => Promise<Result>,
  ): Promise<Result> {
    return this.#run(request, "read", isPatient ? Infinity : this.#patienceMs, work);
  }

  /** For work on a whole view, such as a turn or a search. It must change nothing before it has the view. */
  brief<Result>(request: FastifyRequest, work: (effort: Effort) => Promise<Result>): Promise<Result> {
    return this.#run(request, "briefing", this.#patienceMs, work);
  }

  #run<Result>(
    request: FastifyRequest,
    kind: keyof typeof WIDTHS,
    patienceMs: number,
    work: (effort: Effort) => Promise<Result>,
  ): Promise<Result> {
    const { byAgent, heavy } = this.#queuesOf(request.caller.window);
    const key = `${kind} ${agentIdOf(request)}`;
    const own = byAgent.get(key) ?? pLimit(WIDTHS[kind]);
    byAgent.set(key, own);
    const deadline = own.activeCount < WIDTHS[kind] ? Infinity : performance.now() + patienceMs;
    const assertWanted = () => {
      if (request.raw.socket.destroyed) throw new Abandoned();
    };
    const attempt = async () => {
      assertWanted();
      if (performance.now() > deadline)
        throw new Refusal("too_busy", "too many reads of this agent are waiting; try again");
      try {
        return await work({ isLight: true, assertWanted });
      } catch (error) {
        if (!(error instanceof TooHeavy)) throw error;
      }
      const heavyAttempt = async () => {
        assertWanted();
        return work({ assertWanted });
      };
      return heavy(() => runThenHold(this.#heavy, heavyAttempt, (ms) => sleep(ms * REST_SHARE)));
    };
    // Briefings take no I/O on the memory store, so a burst of them would otherwise never let another caller in.
    return kind === "briefing" ? runThenHold(own, attempt, () => setImmediate()) : own(attempt);
  }

  #queuesOf(window: TenantWindow): TenantQueues {
    const queues = this.#tenants.get(window) ?? { byAgent: new LRUCache({ max: AGENTS_TRACKED }), heavy: pLimit(1) };
    this.#tenants.set(window, queues);
    return queues;
  }
}

/** Gives the result at once, but keeps its place in `limit` until `hold`, which is told how long the work took, is over. */
function runThenHold<Result>(limit: LimitFunction, work: () => Promise<Result>, hold: (ms: number) => Promise<void>) {
  return new Promise<Result>((resolve, reject) => {
    void limit(async () => {
      const startedAt = performance.now();
      await work().then(resolve, reject);
      await hold(performance.now() - startedAt);
    });
  });
}
