import { cacheBytes } from "../../window/message.ts";
import type { StoreOptions, TenantWindow, WindowStore } from "../../window/store.ts";
import { MemoryWindow } from "./memory-window.ts";
import { ParsedMessages } from "./parsed-messages.ts";
import { forgetfulTenant } from "./tenant.ts";

/** Short, so that no single sweep has much to do. */
const SWEEP_INTERVAL_MS = 250;

/** Keeps everything in this process. A restart forgets messages and associations, and starts a new epoch. */
export class MemoryStore implements WindowStore {
  readonly #windows = new Map<string, MemoryWindow>();
  readonly #options: StoreOptions;
  readonly #parsed: ParsedMessages;
  readonly #sweeper: NodeJS.Timeout;

  constructor(options: StoreOptions) {
    this.#options = options;
    this.#parsed = new ParsedMessages(cacheBytes(options.maxBytes));
    this.#sweeper = setInterval(() => {
      for (const window of this.#windows.values()) window.sweep();
    }, SWEEP_INTERVAL_MS).unref();
  }

  tenant(name: string): TenantWindow {
    const [options, parsed] = [this.#options, this.#parsed];
    const window = this.#windows.get(name) ?? new MemoryWindow(forgetfulTenant(options, parsed), options, parsed);
    this.#windows.set(name, window);
    return window;
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
  }
}
