// The small pieces that every page shows.
import type { ComponentChildren } from "preact";
import type { ChannelSummary } from "../client/index.ts";
import { serviceTime } from "./clock.ts";
import { Name } from "./foreign-text.tsx";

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

export function Age({ of }: { of: string }) {
  const ms = serviceTime() - Date.parse(of);
  const unit = UNITS.find(([, length]) => ms >= length);
  return (
    <time dateTime={of} title={of}>
      {unit ? `${Math.floor(ms / unit[1])} ${unit[0]} ago` : "just now"}
    </time>
  );
}

export function agentHref(agentId: string): string {
  return `?${new URLSearchParams({ agent: agentId })}`;
}

export function AgentLink({ agentId }: { agentId: string }) {
  return (
    <a href={agentHref(agentId)}>
      <Name of={agentId} />
    </a>
  );
}

export function Tags({ tags, most = tags.length }: { tags: string[]; most?: number }) {
  return (
    <>
      {tags.slice(0, most).map((tag) => (
        <Name key={tag} of={tag} kind="tag" />
      ))}
      {tags.length > most && <span>+{counted(tags.length - most, "tag")}</span>}
    </>
  );
}

export function ChannelTitle({ channelId, channelName }: { channelId: string; channelName?: string | null }) {
  const title = channelName || channelId;
  return (
    <div class="title">
      <Name of={title} kind="name" />
      {title !== channelId && <Name of={channelId} kind="id" />}
    </div>
  );
}

export function LastActivity({ lastActivity }: ChannelSummary) {
  return lastActivity === null ? <span class="badge warn">Never had a message</span> : <Age of={lastActivity} />;
}

export function LossBadges({ lastEvictionWindowSeq: evicted, lastExpiredWindowSeq: expired }: ChannelSummary) {
  return (
    <>
      {evicted > 0 && <span class="badge plain">Dropped up to #{evicted}</span>}
      {expired > 0 && <span class="badge plain">Expired up to #{expired}</span>}
    </>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}
