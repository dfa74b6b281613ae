import type { WindowMessage } from "../../client/index.ts";
import { type Content, h } from "../dom.ts";
import { name } from "../foreign-text.ts";
import { age, badge, channelTitle, counted, lastActivity, lossBadges, numeral, tagList } from "../parts.ts";
import type { Snapshot } from "./snapshot.ts";

/** An agent may have 1,000 channels, which must not push its briefing off the screen. */
const CARDS_UNFOLDED = 8;

/** One card for each channel that the agent reads. */
export function grantCards(snapshot: Snapshot): Content {
  const { window, listed } = snapshot;
  const heard = new Map<string, WindowMessage[]>();
  for (const message of window.messages) {
    const messages = heard.get(message.channelId) ?? [];
    messages.push(message);
    heard.set(message.channelId, messages);
  }
  const tags = new Map(Object.entries(listed?.association?.tagsByChannel ?? {}));
  const channelIds = listed?.association?.channelIds ?? [...heard.keys()];
  const cards = channelIds.map((channelId) =>
    card(channelId, heard.get(channelId) ?? [], tags.get(channelId) ?? [], snapshot),
  );
  const folded = cards.splice(CARDS_UNFOLDED);
  const silent = channelIds.slice(CARDS_UNFOLDED).filter((channelId) => !heard.has(channelId)).length;
  const summary = [counted(folded.length, "more channel"), silent > 0 && `, ${numeral(silent)} with nothing to read`];
  return [
    h("ul", {}, cards),
    folded.length > 0 && h("details", {}, h("summary", {}, summary), h("ul", {}, folded)),
    !listed &&
      h("p", { class: "hint small" }, "A reader token shows no tags, and only the channels that have messages."),
  ];
}

function card(channelId: string, messages: WindowMessage[], tags: string[], { window, listed }: Snapshot): HTMLElement {
  const known = listed?.channels ?? [];
  const summary = known.find((channel) => channel.channelId === channelId);
  const channelName = summary?.channelName ?? messages.findLast((message) => message.channelName)?.channelName;
  const isUnused = summary?.lastActivity === null;
  const namesake = isUnused && known.find((channel) => channel.channelName === channelId);
  const newest = messages.at(-1);
  // The summary is read after the window, so a message that arrived in between would pass for a hidden one.
  const isSameMoment = Date.parse(summary?.lastActivity ?? "") <= Date.parse(window.lastChannelActivity);
  const hidden = summary && isSameMoment ? summary.messageCount - messages.length : 0;
  return h(
    "li",
    { class: "card", "data-key": channelId },
    channelTitle(channelId, channelName),
    h(
      "div",
      { class: "facts" },
      !isUnused && h("span", {}, counted(messages.length, "message")),
      summary ? [lastActivity(summary), lossBadges(summary)] : newest && age(newest.receivedAt),
      hidden > 0 && badge(newest ? "plain" : "warn", `${numeral(hidden)} hidden from it`),
      tagList(tags),
    ),
    namesake &&
      h("p", { class: "small" }, "This is a channel's name. Associate its id: ", name(namesake.channelId, "id")),
  );
}
