import { randomUUID } from "node:crypto";
import type { RecordStore, StoreLog, TenantRecords } from "../../window/records.ts";
import type { StoreAddress } from "./address.ts";
import { COMMAND_TIMEOUT_MS, type Connection, connect } from "./connect.ts";
import { newsChannelOf, newsPattern } from "./keys.ts";
import { Link } from "./link.ts";
import { TenantScript } from "./tenant-script.ts";
import { ValkeyRecords } from "./valkey-records.ts";

/** Tests change these, rather than wait for them or race them. */
export interface Timing {
  timeoutMs: number;
  /** From one heartbeat of a tenant to the next. */
  beatMs: number;
}

const TIMING: Timing = { timeoutMs: COMMAND_TIMEOUT_MS, beatMs: 500 };

/** Keeps records in Valkey or Redis 7+, so that any number of replicas serve one window. */
export class ValkeyStore implements RecordStore {
  readonly isShared = true;
  readonly #replicaId = randomUUID();
  /** By pub/sub channel. */
  readonly #tenants = new Map<string, ValkeyRecords>();
  readonly #link: Link;
  readonly #subscriber: Connection;
  readonly #beatMs: number;
  #isClosed = false;

  /** Succeeds also while the store is down: calls then fail until it is back. */
  static async open(address: StoreAddress, log: StoreLog, timing: Partial<Timing> = {}): Promise<ValkeyStore> {
    const store = new ValkeyStore(address, log, { ...TIMING, ...timing });
    await store.#link.firstAttempt();
    return store;
  }

  private constructor(address: StoreAddress, log: StoreLog, { timeoutMs, beatMs }: Timing) {
    this.#beatMs = beatMs;
    this.#link = new Link(address, log, timeoutMs);
    this.#subscriber = connect(address, timeoutMs);
    // The link reports outages, and heartbeats stand in for the subscriber meanwhile.
    this.#subscriber.on("error", () => {});
    this.#subscriber.on("ready", () => this.#subscribe());
    this.#subscriber.on("pmessage", (_pattern, channel, writerId) => {
      if (writerId !== this.#replicaId) this.#tenants.get(channel)?.notify();
    });
  }

  tenant(name: string): TenantRecords {
    const records = new ValkeyRecords(new TenantScript(this.#link, name, this.#replicaId));
    this.#tenants.set(newsChannelOf(this.#link.db, name), records);
    void this.#keepBeating(records);
    return records;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#link.close();
    this.#subscriber.disconnect();
  }

  /** Harmless to repeat, and its timeout drops a connection that died in silence. */
  #subscribe(): void {
    this.#subscriber.psubscribe(newsPattern(this.#link.db)).catch(() => {});
  }

  async #keepBeating(records: ValkeyRecords): Promise<void> {
    if (this.#isClosed) return;
    if (await records.beat()) this.#subscribe();
    setTimeout(() => this.#keepBeating(records), this.#beatMs).unref();
  }
}
