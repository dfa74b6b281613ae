import type { FastifyRequest } from "fastify";
import pLimit, { type LimitFunction } from "p-limit";
import { Refusal } from "../protocol/problem.ts";
import type { TenantWindow } from "../window/tenant-window.ts";
import { agentIdOf } from "./access/gate.ts";

/** Enough to share a round trip to the store, and few enough that one round of the event loop stays short. */
const AT_ONCE = 8;

interface AgentLine {
  readonly line: LimitFunction;
  requests: number;
}

/** The caller hung up, so nobody is left to answer. */
export class Abandoned extends Error {}

/**
 * Keeps one agent's reads from starving another's. Each agent has one request at a time in the common line, so a flood
 * waits mostly behind itself. Posts never queue, since Qhorus does not send one again.
 */
export class ReadQueue {
  readonly #common = pLimit(AT_ONCE);
  readonly #linesByTenant = new WeakMap<TenantWindow, Map<string, AgentLine>>();
  readonly #patienceMs: number;
  readonly #connectionsTaken: () => Promise<void>;

  /** A request that has waited `patienceMs` behind several of its own agent's is refused. */
  constructor(patienceMs: number, connectionsTaken: () => Promise<void>) {
    this.#patienceMs = patienceMs;
    this.#connectionsTaken = connectionsTaken;
  }

  async run<Result>(
    request: FastifyRequest,
    work: () => Promise<Result>,
    lineName = agentIdOf(request),
  ): Promise<Result> {
    const { window } = request.caller;
    // A tenant that is loading, or whose shard is down, must not fill the common line.
    await window.ready();
    const lines = this.#linesByTenant.get(window) ?? new Map<string, AgentLine>();
    const own = lines.get(lineName) ?? { line: pLimit(1), requests: 0 };
    this.#linesByTenant.set(window, lines.set(lineName, own));
    const deadline = own.requests++ < AT_ONCE ? Infinity : performance.now() + this.#patienceMs;
    try {
      return await own.line(async () => {
        if (performance.now() > deadline) throw new Refusal("too_busy", "too many of this agent's reads are waiting");
        return this.#common(async () => {
          await this.#connectionsTaken();
          if (request.raw.socket.destroyed) throw new Abandoned();
          return work();
        });
      });
    } finally {
      if (--own.requests === 0) lines.delete(lineName);
    }
  }
}
