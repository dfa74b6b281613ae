import type { AgentGrants, ChannelSummary } from "../../client/index.ts";
import { h } from "../dom.ts";
import { agentLink, badge, channelTitle, counted, lastActivity, lossBadges, numeral, tagList } from "../parts.ts";

const TAGS_PER_ROW = 3;

export function agentRows(agents: AgentGrants[]): HTMLElement {
  return h("ul", { class: "rows" }, agents.map(agentRow));
}

function agentRow({ agentId, channelIds, tagsByChannel }: AgentGrants): HTMLElement {
  const tags = [...new Set(Object.values(tagsByChannel).flat())];
  return h(
    "li",
    { class: "agent-row", "data-key": agentId },
    agentLink(agentId),
    h("div", { class: "facts" }, h("span", {}, counted(channelIds.length, "channel")), tagList(tags, TAGS_PER_ROW)),
  );
}

export function channelRows(channels: ChannelSummary[]): HTMLElement {
  const headings = ["Channel", "Fill", "Last activity", "Readers"].map((text) => h("th", { scope: "col" }, text));
  return h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, channels.map(channelRow)));
}

function channelRow(channel: ChannelSummary): HTMLElement {
  const { channelId, channelName, messageCount, capacity, agentCount } = channel;
  const meter = h("meter", { value: String(messageCount), max: String(capacity), "aria-hidden": "true" });
  const fill = h("span", { class: "fill" }, meter, `${numeral(messageCount)} of ${numeral(capacity)}`);
  return h(
    "tr",
    { "data-key": channelId },
    h("th", { scope: "row" }, channelTitle(channelId, channelName)),
    h("td", {}, h("div", { class: "facts" }, fill, lossBadges(channel))),
    h("td", {}, lastActivity(channel)),
    h("td", {}, agentCount === 0 ? badge("bad", "Nobody reads this") : counted(agentCount, "agent")),
  );
}
