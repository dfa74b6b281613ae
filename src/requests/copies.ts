import { hash } from "node:crypto";
import type { WindowMessage } from "../protocol/types.ts";

/** A longer text is a slow key, and would be read again on every turn. */
const PLAIN_KEY_CHARS = 1000;
const digests = new WeakMap<object, string>();

/** The same for equal contents, and for no others. */
export function contentKeyOf(message: Pick<WindowMessage, "content">): string {
  if (message.content.length <= PLAIN_KEY_CHARS) return message.content;
  const digest = digests.get(message) ?? hash("sha256", message.content, "base64");
  digests.set(message, digest);
  return digest;
}

/** The same for a message that is sent twice, as by a retry. */
export function copyKeyOf(
  message: Pick<WindowMessage, "channelId" | "senderId" | "target" | "messageType" | "content">,
) {
  const { channelId, senderId, target, messageType } = message;
  return JSON.stringify([channelId, senderId, target, messageType, contentKeyOf(message)]);
}
