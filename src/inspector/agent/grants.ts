import type { ChannelSummary, WindowMessage } from "../../client/index.ts";
import { type Content, h } from "../dom.ts";
import { name } from "../foreign-text.ts";
import { age, badge, channelTitle, counted, lastActivity, lossBadges, numeral, tagList } from "../parts.ts";
import type { Snapshot } from "./snapshot.ts";

/** An agent may have 1,000 channels, which must not push its briefing off the screen. */
const CARDS_UNFOLDED = 8;
const TAGS_PER_CARD = 100;

/** One card for each channel that the agent reads. */
export function grantCards({ window, listed }: Snapshot): Content {
  const heard = new Map<string, WindowMessage[]>();
  for (const message of window.messages) {
    const messages = heard.get(message.channelId) ?? [];
    messages.push(message);
    heard.set(message.channelId, messages);
  }
  const tags = new Map(Object.entries(listed?.association?.tagsByChannel ?? {}));
  const cards = (listed?.association?.channelIds ?? [...heard.keys()]).map((channelId) =>
    card(channelId, heard.get(channelId) ?? [], tags.get(channelId) ?? [], listed?.channels ?? []),
  );
  const folded = cards.splice(CARDS_UNFOLDED);
  return [
    h("ul", {}, cards),
    folded.length > 0 &&
      h("details", {}, h("summary", {}, counted(folded.length, "more channel")), h("ul", {}, folded)),
    !listed &&
      h("p", { class: "hint small" }, "A reader token shows no tags, and only the channels that have messages."),
  ];
}

function card(channelId: string, messages: WindowMessage[], tags: string[], known: ChannelSummary[]): HTMLElement {
  const summary = known.find((channel) => channel.channelId === channelId);
  const channelName = summary?.channelName ?? messages.findLast((message) => message.channelName)?.channelName;
  const isUnused = summary?.lastActivity === null;
  const namesake = isUnused && known.find((channel) => channel.channelName === channelId);
  const newest = messages.at(-1);
  const held = summary?.messageCount ?? 0;
  const visible =
    held > messages.length
      ? `Sees ${numeral(messages.length)} of ${counted(held, "message")}`
      : counted(messages.length, "message");
  return h(
    "li",
    { class: "card", "data-key": channelId },
    channelTitle(channelId, channelName),
    h(
      "div",
      { class: "facts" },
      !isUnused && (messages.length === 0 && held > 0 ? badge("warn", visible) : h("span", {}, visible)),
      summary ? [lastActivity(summary), lossBadges(summary)] : newest && age(newest.receivedAt),
      tagList(tags, TAGS_PER_CARD),
    ),
    namesake &&
      h("p", { class: "small" }, "This is a channel's name. Associate its id: ", name(namesake.channelId, "id")),
  );
}
