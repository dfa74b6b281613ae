import { useEffect, useMemo } from "preact/hooks";
import { viewOfWindow } from "../../protocol/view.ts";
import { briefFromCursor } from "../../turn/from-cursor.ts";
import { serviceTime } from "../clock.ts";
import { legibleName, Name } from "../foreign-text.tsx";
import { Frame } from "../frame.tsx";
import { useLive, useSettled } from "../live.ts";
import { BriefingPanel, useTurnForm } from "./briefing-panel.tsx";
import { Grants } from "./grants.tsx";
import { loadSnapshot, type Snapshot } from "./snapshot.ts";
import { Timeline } from "./timeline.tsx";
import { Unassociated } from "./unassociated.tsx";

export function AgentPage({ agentId }: { agentId: string }) {
  const live = useLive(agentId, (client, signal) => loadSnapshot(client, agentId, signal));
  const form = useTurnForm();
  useEffect(() => {
    document.title = `${legibleName(agentId)} · Channel Context Window`;
  }, []);
  const heading = (
    <div>
      <a class="back" href="./">
        All agents and channels
      </a>
      <h1>
        <Name of={agentId} />
      </h1>
    </div>
  );
  const { data } = live;
  return (
    <Frame live={live} heading={heading} roleAdvice="Reading an agent's messages needs an admin or reader token.">
      {data?.window.agentHasAssociation ? (
        <Associated agentId={agentId} snapshot={data} form={form} />
      ) : (
        data && <Unassociated agentId={agentId} nearMisses={data.listed?.nearMisses} />
      )}
    </Frame>
  );
}

function Associated({
  agentId,
  snapshot,
  form,
}: {
  agentId: string;
  snapshot: Snapshot;
  form: ReturnType<typeof useTurnForm>;
}) {
  const { window } = snapshot;
  const options = useSettled(form.options);
  // The briefing and the marks come from one read, so they cannot disagree.
  const briefing = useMemo(
    () => briefFromCursor(agentId, { ...options, ...options.cursor }, viewOfWindow(window), window, serviceTime()),
    [window, options],
  );
  return (
    <>
      <Grants {...snapshot} />
      <div class="columns agent">
        <BriefingPanel form={form} window={window} briefing={briefing} />
        <Timeline window={window} briefing={briefing} />
      </div>
    </>
  );
}
