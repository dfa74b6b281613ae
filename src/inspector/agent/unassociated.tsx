import { AssociateCommand } from "../commands.tsx";
import { AgentLink } from "../parts.tsx";

export function Unassociated({ agentId, nearMisses }: { agentId: string; nearMisses?: string[] }) {
  return (
    <section id="unassociated" class="card gate wide" aria-label="Not associated">
      <h2>This agent has no channels</h2>
      {nearMisses?.map((id) => (
        <p key={id} class="notice">
          Did you mean <AgentLink agentId={id} />? It differs only in case.
        </p>
      ))}
      <p class="hint">
        Nothing is added to its prompt. Only an association lets an agent read; sending to a channel does not. Ids are
        case-sensitive, and a service that keeps its window in memory forgets associations when it restarts.
      </p>
      <p>To let it read a channel, give the channel's id, not its name:</p>
      <AssociateCommand agentId={agentId} />
    </section>
  );
}
