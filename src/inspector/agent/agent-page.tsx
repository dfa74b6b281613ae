import type { Inspection } from "../../client/index.ts";
import { Name } from "../foreign-text.tsx";
import { Frame } from "../frame.tsx";
import { useLive } from "../live.ts";
import { BackLink } from "../parts.tsx";
import { PROBLEMS_PER_PAGE, Problems, useProblemOffset } from "../problems.tsx";
import { BriefingCard } from "./briefing-card.tsx";
import { Grants } from "./grants.tsx";
import { useQuestion } from "./question.ts";
import { Timeline } from "./timeline.tsx";
import { Unassociated } from "./unassociated.tsx";

export function AgentPage({ agentId }: { agentId: string }) {
  const { request, ...asking } = useQuestion();
  const live = useLive(request, (client, signal) => client.inspect(agentId, { ...request, signal }), losesPlace);
  const { data } = live;
  const problemPaging = useProblemOffset();
  const [offset] = problemPaging;
  const problems = data?.admin?.problems ?? [];
  const heading = (
    <div>
      <BackLink />
      <h1>
        <Name of={agentId} />
      </h1>
    </div>
  );
  return (
    <Frame
      live={live}
      subject={agentId}
      heading={heading}
      roleAdvice="Reading an agent's messages needs an admin or reader token."
    >
      {data && !data.agentHasAssociation && (
        <Unassociated agentId={agentId} nearAgents={data.admin?.nearAgents ?? []} />
      )}
      {/* What an agent was told is still of interest after it has lost its channels. */}
      {data && (data.agentHasAssociation || data.turn || Boolean(data.admin?.turns?.length)) && (
        <>
          <Problems
            reports={problems.slice(offset, offset + PROBLEMS_PER_PAGE)}
            total={problems.length}
            paging={problemPaging}
            agent={{ agentId, channels: data.channels }}
          />
          <Grants {...data} />
          <div class="columns agent">
            <BriefingCard inspection={data} {...asking} />
            <Timeline agentId={agentId} inspection={data} {...asking} />
          </div>
        </>
      )}
    </Frame>
  );
}

/** Whether showing `next` would take away text or rows that the operator has selected or scrolled to. */
function losesPlace(next: Inspection): boolean {
  const selection = getSelection();
  const isSelected = (element: Element) => selection?.type === "Range" && selection.containsNode(element, true);
  const briefing = document.querySelector("#briefing-text");
  const isBeingRead = briefing && (isSelected(briefing) || Boolean(briefing.parentElement?.scrollTop));
  if (isBeingRead && briefing.textContent !== next.text) return true;

  const rows = [...document.querySelectorAll<HTMLElement>(".message")];
  const isScrolled = (rows[0]?.getBoundingClientRect().top ?? 0) < 0;
  const isOnScreen = ({ top, bottom }: DOMRect) => bottom > 0 && top < innerHeight;
  const kept = new Set(next.messages.map(({ message }) => String(message.windowSeq)));
  return rows
    .filter((row) => !kept.has(row.dataset.seq ?? ""))
    .some((row) => isSelected(row) || (isScrolled && isOnScreen(row.getBoundingClientRect())));
}
