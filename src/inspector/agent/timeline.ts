import type { ContextWindow, WindowMessage } from "../../client/index.ts";
import { sendCommand } from "../commands.ts";
import { byId, type Content, h, onTyped } from "../dom.ts";
import { emptyState, numeral } from "../parts.ts";
import { patch } from "../patch.ts";
import type { Turn } from "./briefing-panel.ts";
import { messageRow } from "./message-row.ts";

/** A window may hold 10,000 messages. The search reaches all of them. */
const MAX_ROWS = 200;

export class Timeline {
  readonly #search = byId<HTMLInputElement>("timeline-search");
  readonly #onlyLeftOut = byId<HTMLInputElement>("only-left-out");

  constructor(onChange: () => void) {
    onTyped(this.#search, onChange);
    this.#onlyLeftOut.addEventListener("change", onChange);
  }

  show(window: ContextWindow, turn: Turn): void {
    const shown = new Set(turn.briefing.shown);
    const needle = folded(this.#search.value.trim());
    const found = window.messages.filter(
      (message) => !(this.#onlyLeftOut.checked && shown.has(message.windowSeq)) && mentions(message, needle),
    );
    const rows = found.slice(-MAX_ROWS).reverse();
    const older = `The newest ${MAX_ROWS} of ${numeral(found.length)}. Use the search to find older ones.`;
    patch(byId("timeline-total"), numeral(window.messages.length));
    patch(
      byId("timeline-rows"),
      lossNotices(window),
      rows.length === 0 && whyEmpty(window, needle),
      h(
        "ol",
        { class: "rows" },
        rows.map((message) => messageRow(message, shown.has(message.windowSeq), turn)),
      ),
      found.length > rows.length && h("p", { class: "footnote" }, older),
    );
  }
}

function folded(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

function mentions(message: WindowMessage, needle: string): boolean {
  if (needle === "") return true;
  const { content, senderId, messageType, channelName, channelId, target, topic, correlationId } = message;
  const texts = [content, senderId, messageType, channelName, channelId, target, topic, correlationId];
  return texts.some((text) => text && folded(text).includes(needle));
}

function lossNotices({ lastEvictionWindowSeq: evicted, lastExpiredWindowSeq: expired }: ContextWindow): Content {
  const notice = (key: string, text: string) => h("p", { class: "notice", "data-key": key }, text);
  return [
    evicted > 0 && notice("evicted", `Some messages up to #${evicted} were dropped to make room. Qhorus has them.`),
    expired > 0 && notice("expired", `Some messages up to #${expired} have expired. Qhorus has them.`),
  ];
}

function whyEmpty({ messages, lastWindowSeq }: ContextWindow, needle: string): HTMLElement {
  if (lastWindowSeq === 0) {
    return emptyState("No messages yet", "Check that Qhorus posts to these channel ids, or send one.", sendCommand());
  }
  if (messages.length === 0) {
    return emptyState("Nothing to read", "What its channels carried is gone, or was targeted at other agents.");
  }
  if (needle === "") return emptyState("Nothing is left out", "Every message is in the briefing.");
  return emptyState(
    "No message matches",
    "It may be on a channel that this agent does not read, targeted at another agent, dropped or expired. ",
    "Messages of type EVENT are never kept.",
  );
}
