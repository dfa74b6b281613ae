import type { WindowMessage } from "../protocol/types.ts";

/** What the bookkeeping around a message, and around a channel that holds any, takes in memory. */
const MESSAGE_OVERHEAD = 512;
export const CHANNEL_COST = 384;

/** A valid message before the window has numbered it. */
export interface NewMessage extends Omit<WindowMessage, "windowSeq" | "receivedAt"> {
  /** Tells apart two contents that differ only after the cut. */
  cutDigest?: string;
}

/** A message's whole JSON in UTF-8, which the window route sends as it is. The bytes are shared: never write to them. */
export type MessageJson = Uint8Array;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export const encodeMessage = (message: WindowMessage): MessageJson => encoder.encode(JSON.stringify(message));
export const decodeMessage = (json: MessageJson): WindowMessage => JSON.parse(decoder.decode(json));

/** What a message counts against the byte bound, beyond its JSON. */
export function overheadOf({ channelId, channelName, messageId, target, senderId }: NewMessage): number {
  // These are also held as strings, at up to two bytes a unit.
  const held = [channelId, channelName, messageId, target, target && senderId];
  return held.reduce((bytes, text) => bytes + 2 * (text?.length ?? 0), MESSAGE_OVERHEAD);
}
