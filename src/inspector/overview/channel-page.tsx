import { associate, Commands } from "../commands.tsx";
import { Name } from "../foreign-text.tsx";
import { Frame } from "../frame.tsx";
import { useLive } from "../live.ts";
import { BackLink, Empty } from "../parts.tsx";
import { PagedList, usePaging } from "./paged-list.tsx";
import { AgentRows } from "./rows.tsx";

export function ChannelPage({ channelId }: { channelId: string }) {
  const paging = usePaging("readers");
  const live = useLive(paging.query, (client, signal) => client.listReaders(channelId, { ...paging.query, signal }));
  const { data } = live;
  const heading = (
    <div>
      <BackLink />
      <h1>
        <span class="hint">Channel</span> <Name of={channelId} />
      </h1>
    </div>
  );
  return (
    <Frame live={live} subject={channelId} heading={heading} roleAdvice="Listing needs an admin or provisioner token.">
      {data && (
        <PagedList title="Readers" searchBy="id" paging={paging} page={data} rows={data.associations.length}>
          {data.total > 0 ? (
            <AgentRows agents={data.associations} channelId={channelId} />
          ) : (
            <Empty title="Nobody reads this channel">
              Put an agent's id in place of AGENT. It gets the messages that are still held.
              <Commands lines={[associate("AGENT", channelId)]} />
            </Empty>
          )}
        </PagedList>
      )}
    </Frame>
  );
}
