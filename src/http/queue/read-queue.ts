import { setTimeout as sleep } from "node:timers/promises";
import type { FastifyRequest } from "fastify";
import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import { KiB, MiB } from "../../protocol/limits.ts";
import { type Effort, type ReadSize, type TenantWindow, TooHeavy } from "../../window/store.ts";
import { agentIdOf } from "../access/gate.ts";
import { inLine, SharedLine } from "./lines.ts";

/** How many of one agent's requests run at once. Its turns run one by one, so that they do not conflict. */
const AGENT_WIDTHS = { read: 4, briefing: 1, post: 4 };
const SMALL: ReadSize = { steps: 600, bytes: 400 * KiB };
const MEDIUM: ReadSize = { steps: 2000, bytes: 1.25 * MiB };
const WIDTHS = {
  small: { tenant: 8, process: 12 },
  medium: { tenant: 2, process: 3 },
  large: { tenant: 1, process: 1 },
};
/** A large read is followed by a rest of this share of its time, which leaves the process and the store to other work. */
const REST_SHARE = 1 / 4;

/** An agent that floods keeps its line, since each request renews it. */
const AGENTS_TRACKED = 1024;

/** The caller hung up, so nobody is left to answer. */
export class Abandoned extends Error {}

type Kind = keyof typeof AGENT_WIDTHS;
/** It may be run several times, so it must change nothing before it has read. */
type Work<Result> = (effort: Effort) => Promise<Result>;

/** One try at a request: how much it may read, and where it waits first. */
interface Stage {
  most?: ReadSize;
  line?: SharedLine;
}

/**
 * Keeps one caller's reads from starving another's. A request waits for its own agent's earlier ones, and is then tried as
 * a small read, a medium one and a large one. Each size has its own line, so nothing waits behind larger work.
 */
export class ReadQueue {
  readonly #agentLines = new WeakMap<TenantWindow, LRUCache<string, LimitFunction>>();
  readonly #stages: Record<Kind, Stage[]>;
  readonly #patienceMs: number;

  /** A request that has waited `patienceMs` in a long line is refused. */
  constructor(patienceMs: number, connectionsTaken: () => Promise<void>) {
    this.#patienceMs = patienceMs;
    const rest = (workedMs: number) => sleep(workedMs * REST_SHARE).then(connectionsTaken);
    const beyondSmall = (): Stage[] => [
      { most: MEDIUM, line: new SharedLine(WIDTHS.medium, connectionsTaken) },
      { line: new SharedLine(WIDTHS.large, rest) },
    ];
    const ofReaders = beyondSmall();
    this.#stages = {
      briefing: [{ most: SMALL, line: new SharedLine(WIDTHS.small, connectionsTaken) }, ...ofReaders],
      // Without a briefing to write, a small read costs too little to need a line.
      read: [{ most: SMALL }, ...ofReaders],
      post: [{ most: SMALL }, ...beyondSmall()],
    };
  }

  /** For a read of the window route. One that was asked to wait is never refused for waiting. */
  read<Result>(request: FastifyRequest, isPatient: boolean, work: Work<Result>): Promise<Result> {
    return this.#run(request, "read", isPatient ? Infinity : this.#patienceMs, work);
  }

  /** For work on a whole view, such as a turn or a search. */
  brief<Result>(request: FastifyRequest, work: Work<Result>): Promise<Result> {
    return this.#run(request, "briefing", this.#patienceMs, work);
  }

  /** For the view that an agent's post needs. It waits behind other posts only, and is never refused. */
  readForPost<Result>(request: FastifyRequest, work: Work<Result>): Promise<Result> {
    return this.#run(request, "post", Infinity, work);
  }

  #run<Result>(request: FastifyRequest, kind: Kind, patienceMs: number, work: Work<Result>): Promise<Result> {
    const deadline = performance.now() + patienceMs;
    const assertWanted = () => {
      if (request.raw.socket.destroyed) throw new Abandoned();
    };
    return inLine(this.#agentLineOf(request, kind), deadline, async () => {
      for (const { most, line } of this.#stages[kind]) {
        const attempt = async () => {
          assertWanted();
          return work({ most, assertWanted });
        };
        try {
          return await (line ? line.run(request.caller.window, deadline, attempt) : attempt());
        } catch (error) {
          if (!(error instanceof TooHeavy)) throw error;
        }
      }
      throw new Error("a read without a bound was too heavy");
    });
  }

  #agentLineOf(request: FastifyRequest, kind: Kind): LimitFunction {
    const lines = this.#agentLines.get(request.caller.window) ?? new LRUCache({ max: AGENTS_TRACKED });
    this.#agentLines.set(request.caller.window, lines);
    const key = `${kind} ${agentIdOf(request)}`;
    const line = lines.get(key) ?? pLimit(AGENT_WIDTHS[kind]);
    lines.set(key, line);
    return line;
  }
}
