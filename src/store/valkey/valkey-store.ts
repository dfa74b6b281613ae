import { cacheBytes } from "../../window/message.ts";
import type { StoreLog, StoreOptions, TenantWindow, WindowStore } from "../../window/store.ts";
import type { StoreAddress } from "./address.ts";
import { COMMAND_TIMEOUT_MS, type Connection, connect } from "./connect.ts";
import { newsChannelOf, newsPattern } from "./keys.ts";
import { Link } from "./link.ts";
import { News } from "./news.ts";
import { TenantScripts } from "./tenant-scripts.ts";
import { createViewCache, ValkeyReads, type ViewCache } from "./valkey-reads.ts";
import { ValkeyWindow } from "./valkey-window.ts";

/** Tests change these, rather than wait for them or race them. */
export interface Timing {
  timeoutMs: number;
  /** A sweep also finds lost wake-ups, so a waiting reader is late by at most two of these. */
  sweepMs: number;
}

const TIMING: Timing = { timeoutMs: COMMAND_TIMEOUT_MS, sweepMs: 500 };

interface Tenant {
  window: ValkeyWindow;
  scripts: TenantScripts;
  news: News;
  isSweeping: boolean;
}

/** Keeps everything in Valkey or Redis 7+, so that any number of replicas serve one window. */
export class ValkeyStore implements WindowStore {
  /** By pub/sub channel. */
  readonly #tenants = new Map<string, Tenant>();
  readonly #db: number;
  readonly #options: StoreOptions;
  readonly #views: ViewCache;
  readonly #link: Link;
  readonly #subscriber: Connection;
  readonly #sweeper: NodeJS.Timeout;

  /** Succeeds also while the store is down: operations then fail until it is back. */
  static async open(
    address: StoreAddress,
    options: StoreOptions,
    log: StoreLog,
    timing = TIMING,
  ): Promise<ValkeyStore> {
    const store = new ValkeyStore(address, options, log, timing);
    await store.#link.firstAttempt();
    return store;
  }

  private constructor(address: StoreAddress, options: StoreOptions, log: StoreLog, { timeoutMs, sweepMs }: Timing) {
    this.#db = address.db;
    this.#options = options;
    this.#views = createViewCache(cacheBytes(options.maxBytes));
    this.#link = new Link(address, log, timeoutMs);
    this.#subscriber = connect(address, timeoutMs);
    // The link reports outages, and sweeps stand in for the subscriber meanwhile.
    this.#subscriber.on("error", () => {});
    this.#subscriber.on("ready", () => this.#subscribe());
    this.#subscriber.on("pmessage", (_pattern, channel, payload) => this.#tenants.get(channel)?.news.hear(payload));
    this.#sweeper = setInterval(() => {
      for (const tenant of this.#tenants.values()) if (!tenant.isSweeping) void this.#sweep(tenant);
    }, sweepMs).unref();
  }

  tenant(name: string): TenantWindow {
    const newsChannel = newsChannelOf(this.#db, name);
    const known = this.#tenants.get(newsChannel);
    if (known) return known.window;
    const scripts = new TenantScripts(this.#link, this.#db, name, this.#options);
    const news = new News();
    const reads = new ValkeyReads(scripts, name, this.#views, this.#options.ttlMs);
    const window = new ValkeyWindow(scripts, reads, news, this.#options);
    this.#tenants.set(newsChannel, { window, scripts, news, isSweeping: false });
    return window;
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    this.#link.close();
    this.#subscriber.disconnect();
  }

  /** Harmless to repeat, and its timeout drops a connection that died in silence. */
  #subscribe(): void {
    this.#subscriber.psubscribe(newsPattern(this.#db)).catch(() => {});
  }

  async #sweep(tenant: Tenant): Promise<void> {
    tenant.isSweeping = true;
    try {
      if (tenant.news.compare(await tenant.scripts.run("sweep"))) this.#subscribe();
    } catch {
      // Waiting readers learn of the outage from their own reads.
      tenant.news.wakeAll();
    } finally {
      tenant.isSweeping = false;
    }
  }
}
