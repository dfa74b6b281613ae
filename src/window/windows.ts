import { setTimeout } from "node:timers/promises";
import { LIMITS } from "../protocol/limits.ts";
import { type Rules, SHARE, type WindowOptions } from "./options.ts";
import type { RecordStore } from "./records.ts";
import { ParsedMessages } from "./state/parsed-messages.ts";
import { TenantWindow } from "./tenant-window.ts";

const SWEEP_MS = 1000;
const LAST_ROUNDS_MS = 1000;

/** The engine: every tenant's window, over one store. Windows share nothing but a cache. */
export class Windows {
  readonly #byName = new Map<string, TenantWindow>();
  readonly #listeners: ((window: TenantWindow) => void)[] = [];
  readonly #store: RecordStore;
  readonly #rules: Rules;
  readonly #parsed: ParsedMessages;
  readonly #sweeper = setInterval(() => {
    for (const { rounds } of this.windows) rounds.sweep();
  }, SWEEP_MS).unref();

  constructor(store: RecordStore, options: WindowOptions) {
    this.#store = store;
    this.#rules = { ...options, clock: options.clock ?? (() => Date.now()), limits: { ...LIMITS, ...options.limits } };
    this.#parsed = new ParsedMessages(options.maxBytes * SHARE.cache);
  }

  get windows(): TenantWindow[] {
    return [...this.#byName.values()];
  }

  /** Why the store takes no writes, as far as is known. */
  get fault(): string | undefined {
    return this.#store.fault?.() ?? this.windows.find(({ rounds }) => rounds.refusal)?.rounds.refusal;
  }

  /** The same name always gives the same window. */
  tenant(name: string): TenantWindow {
    const known = this.#byName.get(name);
    if (known) return known;
    const records = this.#store.tenant(name);
    const window = new TenantWindow(records, this.#store.isShared, this.#rules, this.#parsed);
    records.watch(() => window.rounds.isLoaded && window.rounds.catchUp());
    this.#byName.set(name, window);
    for (const listener of this.#listeners) listener(window);
    return window;
  }

  /** Calls the listener with each window, now and as one is added. */
  forEachWindow(listener: (window: TenantWindow) => void): void {
    this.#listeners.push(listener);
    for (const window of this.windows) listener(window);
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    // Closing the store ends whatever still waits for it, such as a conversion.
    const finished = Promise.all(this.windows.map(({ rounds }) => rounds.close()));
    await Promise.race([finished, setTimeout(LAST_ROUNDS_MS, undefined, { ref: false })]);
    await this.#store.close();
  }
}
