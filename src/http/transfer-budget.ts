import { LIMITS } from "../protocol/limits.ts";

/** While memory is short, a transfer must keep moving and must not last long. */
const UNDER_PRESSURE = { idleMs: 1000, totalMs: 10_000 };
const CHECK_INTERVAL_MS = 250;

export interface Transfer {
  /** Notes progress, and that `bytes` more are now held. */
  advance(bytes?: number): void;
  end(): void;
}

interface Held {
  bytes: number;
  readonly startedAt: number;
  movedAt: number;
  readonly cutOff: () => void;
}

/** Bounds the memory held for peers that send or read slowly, by cutting off those that stall. */
export class TransferBudget {
  readonly #held = new Set<Held>();
  readonly #maxBytes: number;
  #bytes = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  get isExceeded(): boolean {
    return this.#bytes > this.#maxBytes;
  }

  begin(bytes: number, cutOff: () => void): Transfer {
    const held: Held = { bytes, startedAt: Date.now(), movedAt: Date.now(), cutOff };
    this.#held.add(held);
    this.#bytes += bytes;
    this.#timer ??= setInterval(() => this.cutOffStalled(), CHECK_INTERVAL_MS).unref();
    return {
      advance: (more = 0) => {
        if (!this.#held.has(held)) return;
        held.movedAt = Date.now();
        held.bytes += more;
        this.#bytes += more;
      },
      end: () => this.#release(held),
    };
  }

  cutOffStalled(): void {
    const now = Date.now();
    for (const held of this.#held) {
      const idleMs = now - held.movedAt;
      const isSlow = idleMs > UNDER_PRESSURE.idleMs || now - held.startedAt > UNDER_PRESSURE.totalMs;
      if (idleMs <= LIMITS.requestMs && !(isSlow && this.isExceeded)) continue;
      this.#release(held);
      held.cutOff();
    }
    if (this.#held.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #release(held: Held): void {
    if (this.#held.delete(held)) this.#bytes -= held.bytes;
  }
}
