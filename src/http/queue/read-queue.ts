import type { FastifyRequest } from "fastify";
import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import { KiB, MiB } from "../../protocol/limits.ts";
import { type Effort, type ReadSize, type TenantWindow, TooHeavy } from "../../window/store.ts";
import { agentIdOf } from "../access/gate.ts";
import { Share } from "./share.ts";
import { type LineRules, SharedLine } from "./shared-line.ts";

/** How many of one agent's requests run at once. Its turns run one by one, so that they do not conflict, and wait for no operator. */
const AGENT_WIDTHS = { read: 4, waitingRead: 4, briefing: 1, inspection: 4, post: 4 };

interface Size extends LineRules {
  most?: ReadSize;
}

const SMALL: Size = { most: { steps: 600, bytes: 400 * KiB }, widths: { share: 8, process: 12 } };
const MEDIUM: Size = { most: { steps: 2000, bytes: 1.25 * MiB }, widths: { share: 2, process: 3 } };
const LARGE: Size = { widths: { share: 1, process: 1 }, rests: true };

/** An agent that floods keeps its line, since each request renews it. */
const AGENTS_TRACKED = 1024;

/** The caller hung up, so nobody is left to answer. */
export class Abandoned extends Error {}

type Kind = keyof typeof AGENT_WIDTHS;

/** One try at a request: how much it may read, and where it waits first. */
interface Stage {
  most?: ReadSize;
  line?: SharedLine;
}

interface Tenant {
  readonly agentLines: LRUCache<string, LimitFunction>;
  readonly shares: Partial<Record<Kind, Share>>;
}

/**
 * Keeps one caller's reads from starving another's. A request waits for its own agent's earlier ones, and is then tried as
 * a small read, a medium one and a large one. Each size has its own line, and gives way to the smaller.
 */
export class ReadQueue {
  readonly #tenants = new WeakMap<TenantWindow, Tenant>();
  readonly #stages: Record<Kind, Stage[]>;
  readonly #patienceMs: number;

  /** A request that has waited `patienceMs` in a flood of its own tenant's is refused. */
  constructor(patienceMs: number, connectionsTaken: () => Promise<void>) {
    this.#patienceMs = patienceMs;
    const stageOf = (size: Size, ...smaller: { line: SharedLine }[]) => ({
      most: size.most,
      line: new SharedLine(
        size,
        smaller.map(({ line }) => line),
        connectionsTaken,
      ),
    });
    const small = stageOf(SMALL);
    const medium = stageOf(MEDIUM, small);
    const large = stageOf(LARGE, small, medium);
    // Without a briefing to write, a small read costs too little to need a line.
    const atOnce = { most: SMALL.most };
    this.#stages = {
      briefing: [small, medium, large],
      inspection: [small, medium, large],
      read: [atOnce, medium, large],
      waitingRead: [atOnce, medium, large],
      post: [atOnce, stageOf(MEDIUM), stageOf(LARGE)],
    };
  }

  /**
   * A `briefing` is any work of an agent's on its whole view, such as a turn or a search. A `post` and a `waitingRead` are
   * never refused. `work` may be run several times, so it must change nothing before it has read.
   */
  run<Result>(kind: Kind, request: FastifyRequest, work: (effort: Effort) => Promise<Result>): Promise<Result> {
    const { agentLines, shares } = this.#tenantOf(request.caller.window);
    const key = `${kind} ${agentIdOf(request)}`;
    const agentLine = agentLines.get(key) ?? pLimit(AGENT_WIDTHS[kind]);
    agentLines.set(key, agentLine);
    shares[kind] ??= new Share(kind === "post" || kind === "waitingRead" ? Infinity : this.#patienceMs);
    const share = shares[kind];
    const assertWanted = () => {
      if (request.raw.socket.destroyed) throw new Abandoned();
    };

    return share.wait(agentLine, async () => {
      for (const { most, line } of this.#stages[kind]) {
        const attempt = () =>
          share.spend(() => {
            assertWanted();
            return work({ most, assertWanted });
          });
        try {
          return await (line ? line.run(share, assertWanted, attempt) : attempt());
        } catch (error) {
          if (!(error instanceof TooHeavy)) throw error;
        }
      }
      throw new Error("a read without a bound was too heavy");
    });
  }

  #tenantOf(window: TenantWindow): Tenant {
    const tenant = this.#tenants.get(window) ?? { agentLines: new LRUCache({ max: AGENTS_TRACKED }), shares: {} };
    this.#tenants.set(window, tenant);
    return tenant;
  }
}
