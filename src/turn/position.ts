import type { Cursor } from "../protocol/types.ts";
import type { Runs } from "./runs.ts";

/**
 * What a session has been shown and told. It is stored as JSON, and what a release stored must stay a valid one:
 * add only what may be missing. Ids and paths are kept as digests.
 */
export interface Position {
  /** Where the counter stood at its last confirmed turn. */
  readonly cursor: Cursor;
  /** The notice that its first confirmed turn must hold. */
  readonly owed?: "start" | "restart";
  /** All of any other channel is new. */
  readonly channels: readonly ChannelPosition[];
  /** The end of the last gap that it need not be told of again. */
  readonly gapAt?: number;
  /** The channels and teammates that a team line has covered. */
  readonly team?: readonly string[];
  /** The overlaps that it was told of. */
  readonly overlaps?: readonly string[];
  /** Its own requests that it was shown as overdue. */
  readonly overdue?: readonly number[];
}

/** A pin that the session holds: its end in milliseconds since 1970, and the digest of the tag that it takes to see it. */
export type ShownPin = readonly [windowSeq: number, until: number, tag?: string];

export interface ChannelPosition {
  /** The digest of the channel's id. */
  readonly key: string;
  /** The session has been shown, or told of, all that it could see up to this number, apart from `waiting`. */
  readonly through: number;
  /** Those that did not fit, and are still new. */
  readonly waiting?: Runs;
  /** Without `recap`: those that were only counted, and that a prompt may still recall. */
  readonly skipped?: Runs;
  readonly pins?: readonly ShownPin[];
  /**
   * The targeted messages that it could see, by the digest of their sender and target, or by number.
   * Any other was hidden then, and is new once a tag opens it.
   */
  readonly targeted?: readonly (string | number)[];
  /** The digest of the tags that the agent held. */
  readonly tags?: string;
}
