import { useRef, useState } from "preact/hooks";
import { associate, Commands, sendHello } from "../commands.tsx";
import { Frame } from "../frame.tsx";
import { useIfAdmin, useLive } from "../live.ts";
import { agentHref, Empty, numeral } from "../parts.tsx";
import { PROBLEMS_PER_PAGE, Problems, useProblemOffset } from "../problems.tsx";
import { PagedList, usePaging } from "./paged-list.tsx";
import { AgentRows, ChannelRows } from "./rows.tsx";
import { Teams, Waiting } from "./teams.tsx";

const ROLE_ADVICE = "Listing needs an admin or provisioner token. With a reader token, open an agent by its id above.";

export function Overview() {
  const agentPaging = usePaging("agents");
  const channelPaging = usePaging("channels");
  const problemPaging = useProblemOffset();
  const [offset] = problemPaging;
  const ifAdmin = useIfAdmin();
  const live = useLive([agentPaging.query, channelPaging.query, offset], async (client, signal) => {
    const agents = await client.listAssociations({ ...agentPaging.query, signal });
    const channels = await client.listChannels({ ...channelPaging.query, signal });
    const problems = await client.listProblems({ offset, limit: PROBLEMS_PER_PAGE, signal });
    const status = await ifAdmin(() => client.status({ signal }));
    return { epoch: channels.epoch, agents, channels, problems, status };
  });
  const { agents, channels, problems, status } = live.data ?? {};
  const isEmpty = channels?.total === 0;
  // The steps stay after the first of them, until the last has had its effect.
  const isStarting = useRef(false);
  isStarting.current = isEmpty || (isStarting.current && !channels?.channels.some(({ lastActivity }) => lastActivity));
  return (
    <Frame live={live} heading={<Heading />} roleAdvice={ROLE_ADVICE}>
      {isStarting.current && <FirstSteps />}
      {status && <Waiting {...status} />}
      {status && <Teams {...status} />}
      {problems && <Problems reports={problems.channels} total={problems.total} paging={problemPaging} />}
      {channels && problems && problems.checked < channels.total && (
        <p class="hint small">Only the first {numeral(problems.checked)} channels were checked for problems.</p>
      )}
      {agents && channels && !isEmpty && (
        <div class="columns overview">
          <PagedList title="Agents" searchBy="id" paging={agentPaging} page={agents} rows={agents.associations.length}>
            {agents.total > 0 ? (
              <AgentRows agents={agents.associations} />
            ) : (
              <Empty title="No agents yet">An agent reads only the channels that it is associated with.</Empty>
            )}
          </PagedList>
          <PagedList
            title="Channels"
            searchBy="name or id"
            paging={channelPaging}
            page={channels}
            rows={channels.channels.length}
          >
            <ChannelRows channels={channels.channels} />
          </PagedList>
        </div>
      )}
    </Frame>
  );
}

function FirstSteps() {
  return (
    <section id="first-steps" class="card gate wide" aria-label="First steps">
      <h2>No messages yet</h2>
      <p class="hint">
        An agent reads the channels that it is associated with. To try it, paste these lines into a terminal in the
        project's folder, one at a time. They give an agent a channel and post to it.
      </p>
      <Commands lines={[associate("my-agent", "team"), sendHello("team")]} />
    </section>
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
        <h1>Your teams</h1>
        <p class="hint">Open a team to read and write in its room, or an agent to see what it is told.</p>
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
