// The small pieces that every page shows.
import { format } from "date-fns/format";
import type { ComponentChildren } from "preact";
import { FOREVER } from "../protocol/limits.ts";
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

/** Such as "3 h". Undefined for less than a minute. */
export function timeSince(moment: string): string | undefined {
  const ms = serviceTime() - Date.parse(moment);
  const unit = UNITS.find(([, length]) => ms >= length);
  return unit && `${Math.floor(ms / unit[1])} ${unit[0]}`;
}

export function Age({ of }: { of: string }) {
  const passed = timeSince(of);
  return (
    <time dateTime={of} title={of}>
      {passed ? `${passed} ago` : "just now"}
    </time>
  );
}

/** In the operator's time zone. */
export function Moment({ at, pattern = "d MMM HH:mm" }: { at: string; pattern?: string }) {
  return (
    <time dateTime={at} title={at}>
      {format(at, pattern)}
    </time>
  );
}

export function PinBadge({ until }: { until: string }) {
  if (until === FOREVER) return <span class="badge pin">Rule</span>;
  return (
    <span class="badge pin">
      Pinned until <Moment at={until} />
    </span>
  );
}

/** The first letter of a name, in a colour that the name always has. */
export function Avatar({ of, isPerson }: { of: string; isPerson?: boolean }) {
  const hue = [...of].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 359, 0);
  const letter = /[\p{L}\p{N}]/u.exec(of)?.[0] ?? "?";
  return (
    <span
      class={isPerson ? "avatar person" : "avatar"}
      style={{ "--hue": hue }}
      data-letter={letter}
      aria-hidden="true"
    />
  );
}

export function roomHref(channelId: string, windowSeq?: number): string {
  return `?${new URLSearchParams({ channel: channelId })}${windowSeq ? `&at=${windowSeq}` : ""}`;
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

export function DidYouMean({ ids, hrefOf }: { ids: string[]; hrefOf(id: string): string }) {
  if (ids.length === 0) return null;
  const links = ids.map((id, index) => [
    index > 0 && " or ",
    <a key={id} href={hrefOf(id)}>
      <Name of={id} />
    </a>,
  ]);
  return <>Did you mean {links}?</>;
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
      {isLink ? <a href={roomHref(channelId)}>{title}</a> : title}
      {channelName && channelName !== channelId && <Name of={channelId} kind="id" />}
    </div>
  );
}

export function BackLink() {
  return (
    <a class="back" href="./">
      All teams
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

interface PagerProps {
  /** Begins the ids of the two buttons. */
  kind: string;
  labels?: [string, string];
  /** Each is left out at its end of the list. */
  back?: () => void;
  forward?: () => void;
  children?: ComponentChildren;
}

export function Pager({ kind, labels = ["Previous", "Next"], back, forward, children }: PagerProps) {
  if (!back && !forward) return null;
  return (
    <nav class="pager" aria-label={`Pages of ${kind}`}>
      <span aria-live="polite">{children}</span>
      {/* A button that is really disabled would lose the keyboard's focus. */}
      <button id={`${kind}-previous`} type="button" aria-disabled={!back} onClick={back}>
        {labels[0]}
      </button>
      <button id={`${kind}-next`} type="button" aria-disabled={!forward} onClick={forward}>
        {labels[1]}
      </button>
    </nav>
  );
}
