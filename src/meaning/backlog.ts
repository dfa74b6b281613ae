import { EventEmitter, once } from "node:events";
import type { Embedded } from "../window/embeddings.ts";
import type { TenantWindow } from "../window/tenant-window.ts";
import type { Embed } from "./encoder.ts";
import { embedMessage } from "./texts.ts";

/** A tenant's share of the model, before the next tenant and its own newer messages get theirs. */
const SHARE = { messages: 16, chars: 2000 };
/** One failure may have had another cause. After these a message is matched by its words alone. */
const TRIES = 2;
export const STORE_RETRY_MS = 5000;

export type EmbeddingWindow = Pick<TenantWindow, "watch" | "unembedded" | "keepVectors">;

interface Tenant {
  window: EmbeddingWindow;
  /** By `windowSeq`. */
  failures: Map<number, number>;
  retry?: NodeJS.Timeout;
}

/** The messages that wait for the model. They stay in their windows: this only knows which tenant is next. */
export class Backlog {
  readonly #line = new Set<Tenant>();
  readonly #events = new EventEmitter();

  follow(window: EmbeddingWindow): void {
    const tenant = { window, failures: new Map() };
    window.watch(() => this.#lineUp(tenant));
    this.#lineUp(tenant);
  }

  /** Embeds what waits and what arrives, until the model has ended. */
  async workOff(embed: Embed, ended: AbortSignal): Promise<void> {
    while (!ended.aborted) {
      const [tenant] = this.#line;
      if (!tenant) {
        await once(this.#events, "work", { signal: ended }).catch(() => {});
        continue;
      }
      this.#line.delete(tenant);
      await this.#serve(tenant, embed, ended).catch(() => {
        // The store has logged its fault.
        clearTimeout(tenant.retry);
        tenant.retry = setTimeout(() => this.#lineUp(tenant), STORE_RETRY_MS).unref();
      });
    }
  }

  #lineUp(tenant: Tenant): void {
    this.#line.add(tenant);
    this.#events.emit("work");
  }

  async #serve(tenant: Tenant, embed: Embed, ended: AbortSignal): Promise<void> {
    const { window, failures } = tenant;
    const waiting = await window.unembedded(SHARE.messages);
    const embedded: Embedded[] = [];
    let chars = 0;
    for (const message of waiting) {
      if (ended.aborted || chars >= SHARE.chars) break;
      const { content, windowSeq } = message;
      const failed = failures.get(windowSeq) ?? 0;
      chars += content.length;
      try {
        embedded.push({ message, vectors: failed < TRIES ? await embedMessage(content, embed) : new Int8Array() });
        failures.delete(windowSeq);
      } catch {
        failures.set(windowSeq, failed + 1);
      }
    }
    if (embedded.length > 0) await window.keepVectors(embedded);
    if (waiting.length > 0) this.#lineUp(tenant);
  }
}
