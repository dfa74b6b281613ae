// A stored message is its JSON and a comma, with the content last: released replicas find duplicates by that ending.
import { type MessageJson, type NewMessage, overheadOf } from "../../window/message.ts";
import type { Argument } from "./link.ts";

/** As lua/append.lua takes them. */
export function appendArguments(message: NewMessage): Argument[] {
  const { cutDigest = "", content, truncated, pinnedUntil, replaces = "", ...fields } = message;
  const { channelId, channelName, senderId, target = "", messageId = "" } = fields;
  const json = JSON.stringify({ ...fields, content, truncated });
  const lapse = pinnedUntil === undefined ? "" : Date.parse(pinnedUntil);
  return [
    channelId,
    channelName ?? "",
    senderId,
    target,
    messageId,
    json,
    cutDigest,
    overheadOf(message),
    lapse,
    replaces,
  ];
}

export function jsonOf(stored: Buffer): MessageJson {
  return stored.subarray(0, -1);
}
