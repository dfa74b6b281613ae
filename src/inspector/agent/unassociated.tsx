import { associate, Commands } from "../commands.tsx";
import { agentHref, DidYouMean } from "../parts.tsx";

export function Unassociated({ agentId, nearAgents }: { agentId: string; nearAgents: string[] }) {
  const howToAssociate = (
    <>
      <p class="hint">
        Nothing is added to its prompt. Only an association lets an agent read; sending to a channel does not. Ids are
        case-sensitive, and with CCW_DATA_DIR=off the service forgets associations when it restarts.
      </p>
      <p>To let it read a channel, give the channel's id, not its name:</p>
      <Commands lines={[associate(agentId, "CHANNEL_ID")]} />
    </>
  );
  return (
    <section id="unassociated" class="card gate wide" aria-label="Not associated">
      <h2>No agent with this id has channels</h2>
      {nearAgents.length === 0 ? (
        howToAssociate
      ) : (
        <>
          <p class="notice">
            <DidYouMean ids={nearAgents} hrefOf={agentHref} />
          </p>
          <details class="fix">
            <summary>No, this is the id that its host uses</summary>
            {howToAssociate}
          </details>
        </>
      )}
    </section>
  );
}
