import { useState } from "preact/hooks";
import { AssociateCommand, SendCommand } from "../commands.tsx";
import { Frame } from "../frame.tsx";
import { useLive } from "../live.ts";
import { agentHref, Empty } from "../parts.tsx";
import { PagedList, usePaging } from "./paged-list.tsx";
import { AgentRows, ChannelRows } from "./rows.tsx";

const ROLE_ADVICE = "Listing needs an admin or provisioner token. With a reader token, open an agent by its id above.";

export function Overview() {
  const agentPaging = usePaging("agents");
  const channelPaging = usePaging("channels");
  const live = useLive([agentPaging.query, channelPaging.query], async (client, signal) => {
    const agents = await client.listAssociations({ ...agentPaging.query, signal });
    const channels = await client.listChannels({ ...channelPaging.query, signal });
    return { epoch: channels.epoch, agents, channels };
  });
  const { agents, channels } = live.data ?? {};
  return (
    <Frame live={live} heading={<Heading />} roleAdvice={ROLE_ADVICE}>
      {agents && channels && (
        <div class="columns overview">
          <PagedList title="Agents" searchBy="id" paging={agentPaging} page={agents} rows={agents.associations.length}>
            {agents.total > 0 ? (
              <AgentRows agents={agents.associations} />
            ) : (
              <Empty title="No agents yet">
                An agent reads only the channels that it is associated with.
                <AssociateCommand />
              </Empty>
            )}
          </PagedList>
          <PagedList
            title="Channels"
            searchBy="name or id"
            paging={channelPaging}
            page={channels}
            rows={channels.channels.length}
          >
            {channels.total > 0 ? (
              <ChannelRows channels={channels.channels} />
            ) : (
              <Empty title="No channels yet">
                Point the Qhorus webhook at POST /messages, or send a message.
                <SendCommand />
              </Empty>
            )}
          </PagedList>
        </div>
      )}
    </Frame>
  );
}

function Heading() {
  const [agentId, setAgentId] = useState("");
  function open(event: Event) {
    event.preventDefault();
    location.assign(agentHref(agentId));
  }
  return (
    <>
      <div>
        <h1>Agents and channels</h1>
        <p class="hint">Open an agent to see what it is told, and what it is not.</p>
      </div>
      <form class="inline" onSubmit={open}>
        <input
          aria-label="Agent id"
          placeholder="Agent id"
          required
          spellcheck={false}
          onInput={(event) => setAgentId(event.currentTarget.value)}
        />
        <button type="submit">Open agent</button>
      </form>
    </>
  );
}
