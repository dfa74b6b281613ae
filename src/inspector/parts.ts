// The small pieces that both pages show.
import type { ChannelSummary } from "../client/index.ts";
import { serviceTime } from "./clock.ts";
import { type Content, h } from "./dom.ts";
import { name } from "./foreign-text.ts";

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
] as const;

export function numeral(count: number): string {
  return count.toLocaleString("en");
}

export function counted(count: number, noun: string): string {
  return `${numeral(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function age(time: string): HTMLElement {
  const ms = serviceTime() - Date.parse(time);
  const unit = UNITS.find(([, length]) => ms >= length);
  const text = unit ? `${Math.floor(ms / unit[1])} ${unit[0]} ago` : "just now";
  return h("time", { datetime: time, title: time }, text);
}

export function badge(tone: "good" | "warn" | "bad" | "plain", text: string): HTMLElement {
  return h("span", { class: `badge ${tone}` }, text);
}

export function agentHref(agentId: string): string {
  return `?${new URLSearchParams({ agent: agentId })}`;
}

export function agentLink(agentId: string): HTMLElement {
  return h("a", { href: agentHref(agentId) }, name(agentId));
}

export function tagList(tags: string[], most = tags.length): Content {
  const rest = tags.length - most;
  return [tags.slice(0, most).map((tag) => name(tag, "tag")), rest > 0 && h("span", {}, `+${counted(rest, "tag")}`)];
}

export function channelTitle(channelId: string, channelName: string | null | undefined): HTMLElement {
  const title = channelName || channelId;
  return h("div", { class: "title" }, name(title, "name"), title !== channelId && name(channelId, "id"));
}

export function lastActivity(channel: ChannelSummary): HTMLElement {
  return channel.lastActivity === null ? badge("warn", "Never had a message") : age(channel.lastActivity);
}

export function lossBadges({ lastEvictionWindowSeq: evicted, lastExpiredWindowSeq: expired }: ChannelSummary): Content {
  return [
    evicted > 0 && badge("plain", `Dropped up to #${evicted}`),
    expired > 0 && badge("plain", `Expired up to #${expired}`),
  ];
}

export function emptyState(title: string, ...advice: Content[]): HTMLElement {
  return h("div", { class: "empty", "data-key": "empty" }, h("strong", {}, title), h("p", {}, advice));
}
