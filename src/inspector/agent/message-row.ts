import { quoteWhole } from "../../briefing/excerpt.ts";
import type { WindowMessage } from "../../client/index.ts";
import { type Content, h } from "../dom.ts";
import { name, prose } from "../foreign-text.ts";
import { age, badge } from "../parts.ts";
import type { Turn } from "./briefing-panel.ts";

/** A message that is longer or taller than these is folded. */
const PREVIEW_LINES = /^(?:[^\n]*\n){5}[^\n]*/;
const PREVIEW_CHARS = 500;

export function messageRow(message: WindowMessage, isShown: boolean, turn: Turn): HTMLElement {
  const { windowSeq, senderId, messageType, target, channelName, channelId, topic, receivedAt } = message;
  return h(
    "li",
    { class: isShown ? "message" : "message left-out", "data-key": String(windowSeq) },
    h(
      "div",
      { class: "byline" },
      h("div", {}, name(senderId, "name"), name(messageType, "type"), target && h("span", {}, "to ", name(target))),
      mark(message, isShown, turn),
    ),
    body(message.content),
    h(
      "div",
      { class: "facts" },
      h("span", {}, `#${windowSeq}`),
      name(channelName || channelId),
      topic && h("span", {}, "topic ", name(topic)),
      age(receivedAt),
      message.truncated && badge("plain", "Cut at 64 KiB"),
    ),
  );
}

function mark(message: WindowMessage, isShown: boolean, { briefing, since }: Turn): HTMLElement {
  if (!isShown)
    return message.windowSeq > since ? badge("warn", "Left out") : badge("plain", "Left out, before cursor");
  return briefing.text.includes(quoteWhole(message)) ? badge("good", "In briefing") : badge("warn", "Shortened");
}

function body(content: string): Content {
  if (content.trim() === "") return h("p", { class: "hint" }, "No text");
  const opening = content.slice(0, PREVIEW_CHARS).replace(/[\ud800-\udbff]$/, "");
  const preview = PREVIEW_LINES.exec(opening)?.[0] ?? opening;
  if (preview.length >= content.trimEnd().length) return prose(content);
  return h(
    "div",
    { class: "long" },
    prose(`${preview}…`),
    h("details", {}, h("summary", {}, "Whole message"), prose(content)),
  );
}
