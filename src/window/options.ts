import type { Limits } from "../protocol/limits.ts";

export interface WindowBounds {
  channelCapacity: number;
  /** For each tenant's messages. Pins, sessions and the cache have shares of it. */
  maxBytes: number;
  ttlMs: number;
  /** How long a turn's text is kept. Without it there is no history. */
  historyMs?: number;
  /** How often an agent may be woken in any hour. Without it, never. */
  wakesPerHour?: number;
}

/** Of `maxBytes`. Pins take theirs out of it; the other two come beside it, and the cache is one for the process. */
export const SHARE = { pins: 1 / 10, sessionsAndHistory: 1 / 4, cache: 1 / 4 };

export type LossCause = "capacity" | "bytes" | "expiry";

export interface WindowOptions extends WindowBounds {
  /** Names the embedding model. Vectors that another made are not used, and are made again. */
  modelId?: string;
  /** Told of each message that this process removed. */
  onLoss?: (cause: LossCause) => void;
  /** Milliseconds since 1970. */
  clock?: () => number;
  limits?: Partial<Limits>;
}

/** The options, with what was left out filled in. */
export interface Rules extends WindowOptions {
  clock: () => number;
  limits: Limits;
}
