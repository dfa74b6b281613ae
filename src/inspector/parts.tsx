// The small pieces that every page shows.
import { format } from "date-fns/format";
import type { ComponentChildren } from "preact";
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

/** In the operator's time zone. */
export function Moment({ at, withSeconds }: { at: string; withSeconds?: boolean }) {
  return (
    <time dateTime={at} title={at}>
      {format(at, withSeconds ? "d MMM HH:mm:ss" : "d MMM HH:mm")}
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

export function ChannelLink({ channelId, children }: { channelId: string; children?: ComponentChildren }) {
  return <a href={`?${new URLSearchParams({ channel: channelId })}`}>{children ?? <Name of={channelId} />}</a>;
}

interface TitleProps {
  channelId: string;
  channelName: string | null;
  /** The token may list the channel's readers. */
  isLink?: boolean;
}

export function ChannelTitle({ channelId, channelName, isLink = true }: TitleProps) {
  const title = <Name of={channelName || channelId} kind="name" />;
  return (
    <div class="title">
      {isLink ? <ChannelLink channelId={channelId}>{title}</ChannelLink> : title}
      {channelName && channelName !== channelId && <Name of={channelId} kind="id" />}
    </div>
  );
}

export function BackLink() {
  return (
    <a class="back" href="./">
      All agents and channels
    </a>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <div>{children}</div>
    </div>
  );
}
