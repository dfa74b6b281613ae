import type { Inspection, TurnSummary } from "../../client/index.ts";
import { Name } from "../foreign-text.tsx";
import { Empty, Moment, numeral } from "../parts.tsx";
import { type Asking, NEWEST_TURN } from "./question.ts";

export function Turns({ inspection: { admin, turn, sought }, ask }: Asking & { inspection: Inspection }) {
  const turns = admin?.turns;
  if (!turns) {
    return (
      <Empty title="The history is off">
        Set CCW_HISTORY to a duration, such as 24h, to keep what each turn was told.
      </Empty>
    );
  }
  if (!turn) {
    return (
      <Empty title="No turns are kept">
        No host has asked for this agent's turn lately, or it asks under another id. Run ccw doctor on the host's
        machine. A plugin in local mode leaves no history.
      </Empty>
    );
  }
  // Choosing the newest goes on following the newest.
  const choose = ({ turnId }: TurnSummary, index: number) =>
    ask({ turnId: index === 0 && sought === null ? NEWEST_TURN : turnId });
  return (
    <div id="turns" class="turns">
      {sought !== null && (
        <p class="footnote">
          {turns.length > 0 ? "The turns that showed" : "No turn that is kept showed"} #{sought}.
        </p>
      )}
      <ol aria-label="Turns, newest first">
        {turns.map((each, index) => (
          <li key={each.turnId}>
            <button type="button" aria-current={each.turnId === turn.turnId} onClick={() => choose(each, index)}>
              <Moment at={each.at} withSeconds />
              <Name of={each.session} kind="name" />
              {each.omitted > 0 && <span class="badge warn">{numeral(each.omitted)} left out</span>}
              {each.confirmed ? (
                <span class="badge good">Model got it</span>
              ) : (
                <span class="badge warn">Not confirmed</span>
              )}
            </button>
          </li>
        ))}
      </ol>
    </div>
  );
}
