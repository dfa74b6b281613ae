import { useState } from "preact/hooks";
import type { ChannelReport, InspectedChannel } from "../client/index.ts";
import { associate, dissociate, Fix, sendHello } from "./commands.tsx";
import { Name } from "./foreign-text.tsx";
import { AgentLink, ChannelLink, ChannelTitle, counted, numeral } from "./parts.tsx";

const ROWS_UNFOLDED = 4;

const BADGES = {
  stray_target: ["bad", "A target matches no reader"],
  misspelt: ["bad", "Not the channel's id"],
  unread: ["bad", "Nobody reads this"],
  silent: ["warn", "No messages held"],
} satisfies Record<ChannelReport["problem"], string[]>;

/** The agent whose page this is. */
interface Reader {
  agentId: string;
  channels: InspectedChannel[];
}

interface Props {
  reports: ChannelReport[];
  total?: number;
  reader?: Reader;
}

/** The channels on which messages reach nobody, or nothing arrives, each with its cause and fix. */
export function Problems({ reports, total = reports.length, reader }: Props) {
  const [isUnfolded, setUnfolded] = useState(false);
  if (total === 0) return null;
  const rows = isUnfolded ? reports : reports.slice(0, ROWS_UNFOLDED);
  return (
    <section id="problems" class="card problems" aria-labelledby="problems-title">
      <header>
        <h2 id="problems-title">{counted(total, "channel")} to check</h2>
        {reports.length > ROWS_UNFOLDED && (
          <button type="button" onClick={() => setUnfolded(!isUnfolded)}>
            {isUnfolded
              ? "Show fewer"
              : `Show ${total > reports.length ? `the first ${numeral(reports.length)}` : "all"}`}
          </button>
        )}
      </header>
      <ul class="rows">
        {rows.map((report) => (
          <li key={report.channelId}>
            <ChannelTitle {...report} />
            <span class={`badge ${BADGES[report.problem][0]}`}>{BADGES[report.problem][1]}</span>
            <div class="cause">
              <Cause report={report} reader={reader} />
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Cause({ report, reader }: { report: ChannelReport; reader?: Reader }) {
  const { channelId, messageCount, strayTargets } = report;
  switch (report.problem) {
    case "stray_target":
      return strayTargets.map((stray) => <StrayTarget key={stray.target} channelId={channelId} {...stray} />);
    case "misspelt":
      return <Misspelt report={report} reader={reader} />;
    case "unread":
      return (
        <>
          It holds {counted(messageCount, "message")}, and no agent is associated with it.
          <Fix lines={[associate("AGENT", channelId)]}>Put an agent's id in place of AGENT.</Fix>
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
          Did the sender mean <Name of={nearReader.spelling} kind="tag" />, which reaches{" "}
          <AgentLink agentId={nearReader.agentId} />?
        </>
      )}
      <Fix lines={[associate(nearReader?.agentId ?? "AGENT", channelId, [target])]}>
        Correct the target at its sender, or give the agent that is meant this tag:
      </Fix>
    </div>
  );
}

function Misspelt({ report: { channelId, meant }, reader }: { report: ChannelReport; reader?: Reader }) {
  const agentId = reader?.agentId ?? "AGENT";
  const tags = reader?.channels.find((channel) => channel.channelId === channelId)?.tags;
  // Among several, a ready command could open another case's channel to the agent.
  const right = (meant.length === 1 && meant[0]) || "CHANNEL_ID";
  return (
    <>
      Nothing is posted to this id. Did you mean{" "}
      {meant.map((id, index) => [index > 0 && " or ", <ChannelLink key={id} channelId={id} />])}? It must be the exact
      id.
      <Fix lines={[associate(agentId, right, tags), dissociate(agentId, channelId)]}>
        {reader ? "Move the agent to the right id:" : "Move each of its readers to the right id:"}
      </Fix>
    </>
  );
}
