import type { AgentGrants, ChannelSummary } from "../../client/index.ts";
import { AgentLink, ChannelTitle, counted, LastActivity, LossBadges, numeral, Tags } from "../parts.tsx";

const TAGS_PER_ROW = 3;

export function AgentRows({ agents }: { agents: AgentGrants[] }) {
  return (
    <ul class="rows">
      {agents.map(({ agentId, channelIds, tagsByChannel }) => (
        <li key={agentId} class="agent-row">
          <AgentLink agentId={agentId} />
          <div class="facts">
            <span>{counted(channelIds.length, "channel")}</span>
            <Tags tags={[...new Set(Object.values(tagsByChannel).flat())]} most={TAGS_PER_ROW} />
          </div>
        </li>
      ))}
    </ul>
  );
}

export function ChannelRows({ channels }: { channels: ChannelSummary[] }) {
  return (
    <table>
      <thead>
        <tr>
          {["Channel", "Fill", "Last activity", "Readers"].map((text) => (
            <th key={text} scope="col">
              {text}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {channels.map((channel) => (
          <ChannelRow key={channel.channelId} {...channel} />
        ))}
      </tbody>
    </table>
  );
}

function ChannelRow(channel: ChannelSummary) {
  const { messageCount, capacity, agentCount } = channel;
  return (
    <tr>
      <th scope="row">
        <ChannelTitle {...channel} />
      </th>
      <td>
        <div class="facts">
          <span class="fill">
            <meter value={messageCount} max={capacity} aria-hidden="true" />
            {numeral(messageCount)} of {numeral(capacity)}
          </span>
          <LossBadges {...channel} />
        </div>
      </td>
      <td>
        <LastActivity {...channel} />
      </td>
      <td>{agentCount === 0 ? <span class="badge bad">Nobody reads this</span> : counted(agentCount, "agent")}</td>
    </tr>
  );
}
