import type { MessageJson } from "../../window/message.ts";

/** A held message. It is in two lists, the ring's and its channel's, and only ever leaves as its channel's oldest. */
export interface Entry {
  readonly seq: number;
  readonly receivedAt: number;
  json: MessageJson;
  readonly cost: number;
  readonly channel: Channel;
  readonly messageId: string | undefined;
  readonly cutDigest: string | undefined;
  readonly audience: { readonly target: string; readonly senderId: string } | undefined;
  older: Entry | undefined;
  newer: Entry | undefined;
  olderInChannel: Entry | undefined;
  newerInChannel: Entry | undefined;
}

export class Channel {
  readonly id: string;
  name: string | null = null;
  count = 0;
  oldest: Entry | undefined;
  newest: Entry | undefined;
  latestById: Map<string, Entry> | undefined;
  lastSeq = 0;
  lastActivityMs = 0;
  lastEvicted = -1;
  lastExpired = -1;
  /** Some agent reads it, so its marks must outlive its messages. */
  isRetained = false;

  constructor(id: string) {
    this.id = id;
  }
}
