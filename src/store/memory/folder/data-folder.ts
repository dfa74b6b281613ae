import { resolve } from "node:path";
import { KiB, MiB } from "../../../protocol/limits.ts";
import { Refusal } from "../../../protocol/problem.ts";
import type { StoreLog, StoreOptions } from "../../../window/store.ts";
import type { ParsedMessages } from "../parsed-messages.ts";
import type { Keeper, Tenant } from "../tenant.ts";
import { DataFile } from "./data-file.ts";
import { asFolderError } from "./folder-error.ts";
import { KeptTenant } from "./kept-tenant.ts";

/** After a write had to be undone, writes are refused for this many times as long, so that reads go on. */
const PAUSE_PER_UNDO = 10;

interface Write {
  tenant: KeptTenant;
  /** Makes the change, and gives the function that tells its caller. */
  make(): () => void;
  reject(error: unknown): void;
}

/**
 * Keeps tenants in a folder. The writes of one round of the event loop are made in memory and committed in one step, with
 * no read in between, so nobody ever sees what a crash or a full disk would take back.
 */
export class DataFolder implements Keeper {
  readonly #file: DataFile;
  readonly #options: StoreOptions;
  readonly #parsed: ParsedMessages;
  readonly #log: StoreLog;
  readonly #tenants = new Map<string, KeptTenant>();
  readonly #queued: Write[] = [];
  #pausedUntil = 0;
  #isFailing = false;

  /** Throws a `FolderError`, having changed nothing, if the folder cannot be used. */
  constructor(path: string, options: StoreOptions, parsed: ParsedMessages, log: StoreLog) {
    this.#options = options;
    this.#parsed = parsed;
    this.#log = log;
    let file: DataFile | undefined;
    try {
      file = this.#file = new DataFile(resolve(path));
      for (const name of file.tenants()) this.#tenant(name);
      file.begin(Math.min(Math.max(options.maxBytes / 8, 32 * KiB), 4 * MiB));
    } catch (error) {
      file?.abandon();
      throw asFolderError(error as Error);
    }
    this.flush();
    file.shrink();
  }

  get tenantNames(): string[] {
    return [...this.#tenants.keys()];
  }

  tenant(name: string): Tenant {
    const tenant = this.#tenant(name);
    return {
      origin: tenant.origin,
      get state() {
        return tenant.state;
      },
      write: (change) =>
        new Promise((fulfil, reject) => {
          const make = () => fulfil.bind(undefined, change(tenant.state));
          if (this.#queued.push({ tenant, make, reject }) === 1) setImmediate(() => this.#makeQueued());
        }),
      insist: (change) => tenant.insist(change),
    };
  }

  /** Writes what expired meanwhile. That can wait while the disk is full, since a restart would expire it again. */
  flush(): void {
    const tenants = [...this.#tenants.values()].filter(({ hasUnwritten }) => hasUnwritten);
    if (tenants.length > 0 && this.#canWrite()) this.#commit(tenants);
  }

  close(): void {
    this.#makeQueued();
    this.flush();
    this.#file.close();
  }

  #makeQueued(): void {
    const writes = this.#queued.splice(0);
    if (writes.length > 0 && this.#canWrite()) {
      const tenants = [...new Set(writes.map(({ tenant }) => tenant))];
      const answers = writes.map(({ make, reject }) => {
        try {
          return make();
        } catch (error) {
          return () => reject(error);
        }
      });
      if (this.#commit(tenants)) {
        for (const answer of answers) answer();
        return;
      }
      this.#undo(tenants);
    }
    for (const { reject } of writes)
      reject(new Refusal("store_unavailable", "the data folder cannot be written; nothing changed"));
  }

  #tenant(name: string): KeptTenant {
    const tenant = this.#tenants.get(name) ?? new KeptTenant(name, this.#file, this.#options, this.#parsed);
    this.#tenants.set(name, tenant);
    return tenant;
  }

  #canWrite(): boolean {
    if (performance.now() < this.#pausedUntil) return false;
    try {
      this.#file.assertWritable();
      return true;
    } catch (error) {
      return this.#fail((error as Error).message);
    }
  }

  #commit(tenants: KeptTenant[]): boolean {
    try {
      this.#file.commit(tenants.flatMap(({ unwritten }) => unwritten));
    } catch (error) {
      return this.#fail((error as Error).message);
    }
    if (tenants.some(({ wantsScrub }) => wantsScrub)) this.#file.scrub();
    for (const tenant of tenants) tenant.markWritten();
    if (this.#isFailing) this.#log.info({}, "the data folder can be written again");
    this.#isFailing = false;
    return true;
  }

  #undo(tenants: KeptTenant[]): void {
    const startedAt = performance.now();
    this.#parsed.clear();
    for (const tenant of tenants) tenant.reload();
    this.#pausedUntil = performance.now() + PAUSE_PER_UNDO * (performance.now() - startedAt);
  }

  #fail(cause: string): false {
    if (!this.#isFailing) this.#log.warn({ cause }, "the data folder cannot be written, so writes get 503");
    this.#isFailing = true;
    return false;
  }
}
