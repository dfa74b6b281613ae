import type { StoreOptions, TenantWindow, WindowStore } from "../../window/store.ts";
import { MemoryWindow } from "./memory-window.ts";

/** Short, so that no single sweep has much to do. */
const SWEEP_INTERVAL_MS = 250;

/** Keeps everything in this process. A restart forgets messages and associations, and starts a new epoch. */
export class MemoryStore implements WindowStore {
  readonly #windows = new Map<string, MemoryWindow>();
  readonly #options: StoreOptions;
  readonly #sweeper: NodeJS.Timeout;

  constructor(options: StoreOptions) {
    this.#options = options;
    this.#sweeper = setInterval(() => {
      for (const window of this.#windows.values()) window.expire();
    }, SWEEP_INTERVAL_MS).unref();
  }

  tenant(name: string): TenantWindow {
    const window = this.#windows.get(name) ?? new MemoryWindow(this.#options);
    this.#windows.set(name, window);
    return window;
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
  }
}
