import type { AgentGrants, ChannelSummary } from "../../client/index.ts";
import { Age, AgentLink, ChannelTitle, counted, numeral, Tags } from "../parts.tsx";

const TAGS_PER_ROW = 3;

/** With `channelId`, only the tags that hold on that channel are shown. */
export function AgentRows({ agents, channelId }: { agents: AgentGrants[]; channelId?: string }) {
  const tagsIn = (tagsByChannel: AgentGrants["tagsByChannel"]) =>
    Object.entries(tagsByChannel).flatMap(([id, tags]) => (id === (channelId ?? id) ? tags : []));
  return (
    <ul class="rows">
      {agents.map(({ agentId, channelIds, tagsByChannel }) => (
        <li key={agentId} class="agent-row row-link">
          <AgentLink agentId={agentId} />
          <div class="facts">
            <span>{counted(channelIds.length, "channel")}</span>
            <Tags tags={[...new Set(tagsIn(tagsByChannel))]} most={channelId ? undefined : TAGS_PER_ROW} />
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
  const { messageCount, capacity, agentCount, lastActivity } = channel;
  const { lastEvictionWindowSeq: evicted, lastExpiredWindowSeq: expired } = channel;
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
          {evicted > 0 && <span class="badge plain">Dropped up to #{evicted}</span>}
          {expired > 0 && <span class="badge plain">Expired up to #{expired}</span>}
        </div>
      </td>
      <td>{lastActivity ? <Age of={lastActivity} /> : <span class="badge warn">No messages held</span>}</td>
      <td>{agentCount === 0 ? <span class="badge bad">Nobody reads this</span> : counted(agentCount, "agent")}</td>
    </tr>
  );
}
