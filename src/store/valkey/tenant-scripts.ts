import { Refusal } from "../../protocol/problem.ts";
import { type GrantLimit, limitExceeded } from "../../window/grants.ts";
import { CHANNEL_COST } from "../../window/message.ts";
import { newEpoch, type StoreOptions } from "../../window/store.ts";
import { keysOf } from "./keys.ts";
import type { Argument, Link } from "./link.ts";
import type { Version } from "./news.ts";
import type { ScriptName } from "./scripts.ts";

type Envelope = [
  status: Buffer,
  epoch: Buffer,
  change: number,
  capacity: number,
  bytes: number,
  expiry: number,
  result: unknown,
];

export interface Outcome<Result> extends Version {
  result: Result;
}

/** Calls scripts for one tenant, by the convention that lua/shared/state.lua and run.lua describe. */
export class TenantScripts {
  readonly #link: Link;
  readonly #keys: string[];
  readonly #options: StoreOptions;
  readonly #settings: Argument[];
  /** Scripts have no source of randomness of their own for a new epoch. */
  readonly #salt = newEpoch();
  #seen: Version = { epoch: "", change: 0 };

  constructor(link: Link, tenant: string, newsChannel: string, options: StoreOptions) {
    this.#link = link;
    this.#keys = keysOf(tenant);
    this.#options = options;
    this.#settings = [options.channelCapacity, options.maxBytes, options.ttlMs, CHANNEL_COST, newsChannel];
  }

  async run<Result>(script: ScriptName, args: readonly Argument[] = []): Promise<Outcome<Result>> {
    for (;;) {
      const history = [this.#salt, this.#seen.epoch, this.#seen.change, this.#options.clock?.() ?? ""];
      const reply = (await this.#link.run(script, this.#keys, history, this.#settings, args)) as Envelope;
      const [statusBytes, epochBytes, change, capacity, bytes, expiry, result] = reply;
      const status = statusBytes.toString();
      if (status === "format") throw this.#unknownFormat(String(result));

      const epoch = epochBytes.toString();
      this.#seen = { epoch, change };
      if (capacity > 0) this.#options.onLoss?.("capacity", capacity);
      if (bytes > 0) this.#options.onLoss?.("bytes", bytes);
      if (expiry > 0) this.#options.onLoss?.("expiry", expiry);
      if (status === "limit") throw limitExceeded(String(result) as GrantLimit);
      if (status === "ok") return { epoch, change, result: result as Result };
    }
  }

  #unknownFormat(format: string): Refusal {
    const detail = `the store holds format ${Number(format)}, which this release cannot read; upgrade it, or use another store`;
    const refusal = new Refusal("store_unavailable", detail);
    this.#link.report(refusal);
    return refusal;
  }
}
