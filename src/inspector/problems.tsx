import { useEffect } from "preact/hooks";
import type { ChannelReport, InspectedChannel } from "../client/index.ts";
import { useAddress } from "./address.ts";
import { associate, dissociate, Fix, sendHello } from "./commands.tsx";
import { Name } from "./foreign-text.tsx";
import { Age, AgentLink, ChannelTitle, counted, DidYouMean, numeral, Pager, roomHref } from "./parts.tsx";

export const PROBLEMS_PER_PAGE = 4;

const BADGES = {
  stray_target: ["bad", "A target matches no reader"],
  misspelt: ["bad", "Not the channel's id"],
  unread: ["bad", "Nobody reads this"],
  silent: ["warn", "No messages held"],
  expired: ["warn", "Its messages are gone"],
  unknown: ["bad", "No such channel"],
} satisfies Record<ChannelReport["problem"], string[]>;

/** How many problems are skipped. It is kept in the address. */
export function useProblemOffset(): [number, (offset: number) => void] {
  const [text, setText] = useAddress("problems");
  return [
    /^\d{1,6}$/.test(text ?? "") ? Number(text) : 0,
    (offset) => setText(offset > 0 ? String(offset) : undefined),
  ];
}

interface Props {
  /** One page of them. */
  reports: ChannelReport[];
  total?: number;
  paging?: ReturnType<typeof useProblemOffset>;
  /** The agent whose page this is. */
  agent?: Grantee;
}

interface Grantee {
  agentId: string;
  channels: InspectedChannel[];
}

/** The channels on which messages reach nobody, or nothing arrives, each with its cause and fix. */
export function Problems({
  reports,
  total = reports.length,
  paging: [offset, setOffset] = [0, () => {}],
  agent,
}: Props) {
  useEffect(() => {
    if (reports.length === 0) setOffset(0);
  }, [reports.length]);
  if (total === 0) return null;
  const lastPage = Math.floor((total - 1) / PROBLEMS_PER_PAGE) * PROBLEMS_PER_PAGE;
  const move = (to: number) => (to === offset ? undefined : () => setOffset(to));
  return (
    <section id="problems" class="card problems" aria-labelledby="problems-title">
      <header>
        <h2 id="problems-title">{counted(total, "channel")} to check</h2>
      </header>
      <ul class="rows">
        {reports.map((report) => (
          <li key={report.channelId}>
            <ChannelTitle {...report} />
            <Problem report={report} agent={agent} />
          </li>
        ))}
      </ul>
      <Pager
        kind="problems"
        back={move(Math.max(0, offset - PROBLEMS_PER_PAGE))}
        forward={move(Math.min(lastPage, offset + PROBLEMS_PER_PAGE))}
      >
        {numeral(offset + 1)} to {numeral(Math.min(total, offset + PROBLEMS_PER_PAGE))}, the worst first.{" "}
        <button type="button" class="link" onClick={() => setOffset(offset < lastPage ? lastPage : 0)}>
          {offset < lastPage ? "Go to the last" : "Go to the first"}
        </button>
      </Pager>
    </section>
  );
}

export function Problem({ report, agent }: { report: ChannelReport; agent?: Grantee }) {
  const [tone, label] = BADGES[report.problem];
  return (
    <>
      <span class={`badge ${tone}`}>{label}</span>
      <div class="cause">
        <Cause report={report} agent={agent} />
      </div>
    </>
  );
}

function Cause({ report, agent }: { report: ChannelReport; agent?: Grantee }) {
  const { channelId, messageCount, strayTargets } = report;
  switch (report.problem) {
    case "stray_target":
      return strayTargets.map((stray) => <StrayTarget key={stray.target} channelId={channelId} {...stray} />);
    case "misspelt":
      return <Misspelt report={report} agent={agent} />;
    case "unread":
      return (
        <>
          It holds {counted(messageCount, "message")}, and no agent is associated with it.
          <Fix lines={[associate("AGENT", channelId)]}>Put an agent's id in place of AGENT.</Fix>
        </>
      );
    case "expired":
      return (
        <>
          Its last message came <Age of={report.lastActivity ?? ""} />, and all have expired or been removed since. If
          it should be active, check its senders. Raise CCW_TTL, or pin what must last.
        </>
      );
    case "unknown":
      return (
        <>
          No message or reader has this id. <DidYouMean ids={report.meant} hrefOf={roomHref} />
        </>
      );
    case "silent":
      return (
        <>
          Nothing has been posted to this id since it got a reader.
          <Fix lines={[sendHello(channelId)]}>
            If it should have messages, check that their senders use this id and this tenant. To try the way in:
          </Fix>
        </>
      );
  }
}

function StrayTarget(props: ChannelReport["strayTargets"][number] & { channelId: string }) {
  const { channelId, target, count, windowSeq, nearReader } = props;
  return (
    <div>
      {count === 1 ? `#${windowSeq} is` : `${counted(count, "message")}, up to #${windowSeq}, are`} for{" "}
      <Name of={target} kind="tag" />, and no reader has that id or tag.{" "}
      {nearReader && (
        <>
          Did the sender mean{" "}
          {nearReader.spelling !== nearReader.agentId && (
            <>
              <Name of={nearReader.spelling} kind="tag" />, which reaches{" "}
            </>
          )}
          <AgentLink agentId={nearReader.agentId} />?
        </>
      )}
      <Fix lines={[associate(nearReader?.agentId ?? "AGENT", channelId, [target])]}>
        Correct the target at its sender, or give the agent that is meant this tag:
      </Fix>
    </div>
  );
}

function Misspelt({
  report: { channelId, meant, readers, agentCount },
  agent,
}: {
  report: ChannelReport;
  agent?: Grantee;
}) {
  const tags = agent?.channels.find((channel) => channel.channelId === channelId)?.tags;
  const moved = agent ? [{ agentId: agent.agentId, tags }] : readers;
  // Among several, a ready command could open another case's channel to the agent.
  const right = (meant.length === 1 && meant[0]) || "CHANNEL_ID";
  return (
    <>
      Nothing is posted to this id. <DidYouMean ids={meant} hrefOf={roomHref} /> It must be the exact id.
      <Fix
        lines={moved.flatMap(({ agentId, tags }) => [associate(agentId, right, tags), dissociate(agentId, channelId)])}
      >
        {agent || readers.length === agentCount
          ? "Move to the right id, with the same tags:"
          : `Move ${readers.length} of its ${numeral(agentCount)} readers to the right id, with their tags. The next then appear here:`}
      </Fix>
    </>
  );
}
