import { cacheBytes } from "../../window/message.ts";
import type { StoreLog, StoreOptions, TenantWindow, WindowStore } from "../../window/store.ts";
import { MemoryWindow } from "./memory-window.ts";
import { ParsedMessages } from "./parsed-messages.ts";
import { forgetful, type Keeper } from "./tenant.ts";

/** Short, so that no single sweep has much to do. */
const SWEEP_INTERVAL_MS = 250;

/** Serves everything from this process. Without a data folder, a restart forgets it all and starts a new history. */
export class MemoryStore implements WindowStore {
  readonly #windows = new Map<string, MemoryWindow>();
  readonly #options: StoreOptions;
  readonly #parsed: ParsedMessages;
  readonly #keeper: Keeper;
  readonly #sweeper: NodeJS.Timeout;

  /** Rejects with a `FolderError` if the folder cannot be used. */
  static async inFolder(path: string, options: StoreOptions, log: StoreLog): Promise<MemoryStore> {
    const { DataFolder } = await import("./folder/data-folder.ts");
    return new MemoryStore(options, (parsed) => new DataFolder(path, options, parsed, log));
  }

  constructor(options: StoreOptions, openKeeper = (parsed: ParsedMessages) => forgetful(options, parsed)) {
    this.#options = options;
    this.#parsed = new ParsedMessages(cacheBytes(options.maxBytes));
    this.#keeper = openKeeper(this.#parsed);
    // Also those that no token names any more, so that their messages expire.
    for (const name of this.#keeper.tenantNames) this.tenant(name);
    this.#sweeper = setInterval(() => {
      for (const window of this.#windows.values()) window.sweep();
      this.#keeper.flush();
    }, SWEEP_INTERVAL_MS).unref();
  }

  tenant(name: string): TenantWindow {
    const window = this.#windows.get(name) ?? new MemoryWindow(this.#keeper.tenant(name), this.#options, this.#parsed);
    this.#windows.set(name, window);
    return window;
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    this.#keeper.close();
  }
}
