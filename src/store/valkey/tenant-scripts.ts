import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../protocol/problem.ts";
import { PIN_SHARE } from "../../window/admission.ts";
import { type GrantLimit, limitExceeded } from "../../window/grants.ts";
import { CHANNEL_COST } from "../../window/message.ts";
import { newEpoch, type StoreOptions, TooHeavy } from "../../window/store.ts";
import { keysOf, newsChannelOf } from "./keys.ts";
import { type Lane, Lanes } from "./lanes.ts";
import type { Argument, Link } from "./link.ts";
import type { Version } from "./news.ts";
import type { ScriptName } from "./scripts.ts";

/** A replica asks again at a random time within this, so that each has its chance when the store has rested. */
const RETRY_MS = 40;

type Envelope = [
  status: Buffer,
  epoch: Buffer,
  start: number,
  change: number,
  capacity: number,
  bytes: number,
  expiry: number,
  result: unknown,
];

export interface Outcome<Result> extends Version {
  /** When the epoch began. */
  start: number;
  result: Result;
}

/** Calls scripts for one tenant, by the convention that lua/shared/state.lua and run.lua describe. */
export class TenantScripts {
  readonly #link: Link;
  readonly #db: number;
  readonly #keys: string[];
  readonly #options: StoreOptions;
  readonly #settings: Argument[];
  readonly #lanes: Lanes;
  /** The latest that the store has shown, which lets a script notice that it went back. */
  #seen: Argument[] = ["", 0, 0];

  constructor(link: Link, db: number, tenant: string, options: StoreOptions) {
    this.#link = link;
    this.#db = db;
    this.#lanes = new Lanes(link.replicaLanes);
    this.#keys = keysOf(tenant);
    this.#options = options;
    // Scripts have no randomness of their own for a new epoch.
    const salt = newEpoch();
    const { channelCapacity, maxBytes, ttlMs, historyMs = 0 } = options;
    this.#settings = [
      salt,
      db,
      channelCapacity,
      maxBytes,
      ttlMs,
      CHANNEL_COST,
      newsChannelOf(db, tenant),
      historyMs,
      maxBytes * PIN_SHARE,
    ];
  }

  async run<Result>(
    script: ScriptName,
    args: readonly Argument[] = [],
    lane: Lane = "other",
    assertWanted?: () => void,
  ): Promise<Outcome<Result>> {
    const send = () =>
      this.#link.run(script, this.#keys, this.#seen, [this.#options.clock?.() ?? ""], this.#settings, args);
    for (;;) {
      const reply = (await this.#lanes.run(lane, send, assertWanted)) as Envelope;
      const [statusBytes, epochBytes, start, change, capacity, bytes, expiry, result] = reply;
      const status = statusBytes.toString();
      if (status === "format") throw this.#unknownFormat(String(result));

      const epoch = epochBytes.toString();
      this.#seen = [epoch, start, change];
      if (capacity > 0) this.#options.onLoss?.("capacity", capacity);
      if (bytes > 0) this.#options.onLoss?.("bytes", bytes);
      if (expiry > 0) this.#options.onLoss?.("expiry", expiry);
      if (status === "limit") throw limitExceeded(String(result) as GrantLimit);
      if (status === "sweep") await this.run("sweep");
      if (status === "rest") await sleep(Math.random() * RETRY_MS);
      if (status === "heavy") throw new TooHeavy();
      if (status === "ok") return { epoch, change, start, result: result as Result };
    }
  }

  /** For the scripts of lua/shared/run-plain.lua. */
  async runPlain<Result>(script: ScriptName, args: readonly Argument[]): Promise<Result> {
    const send = () => this.#link.run(script, this.#keys, [this.#db], args);
    const [status, result] = (await this.#lanes.run("other", send)) as [Buffer, Result];
    if (status.toString() === "format") throw this.#unknownFormat(String(result));
    return result;
  }

  #unknownFormat(format: string): Refusal {
    const detail = `the store holds format ${Number(format)}, which this release cannot read; upgrade it, or use another store`;
    const refusal = new Refusal("store_unavailable", detail);
    this.#link.report(refusal);
    return refusal;
  }
}
