import type { Inspection, TurnSummary } from "../../client/index.ts";
import { legibleName, Name } from "../foreign-text.tsx";
import { Empty, Moment, numeral, Pager } from "../parts.tsx";
import { type Asking, NEWEST_TURN, type Question } from "./question.ts";

export const TO_THE_SECOND = "d MMM HH:mm:ss";
const TURNS_PER_PAGE = 5;
const MINUTE_MS = 60_000;

type Filter = Pick<Question, "turnsOf" | "turnsUntil">;

export function Turns({ inspection: { admin, turn, sought }, question, ask }: Asking & { inspection: Inspection }) {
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
  const listed = filtered(turns, question);
  // The page is the one that holds the chosen turn, so the address needs no more than that turn.
  const chosen = Math.max(
    0,
    listed.findIndex(({ turnId }) => turnId === turn.turnId),
  );
  const first = chosen - (chosen % TURNS_PER_PAGE);
  // Choosing the newest goes on following the newest.
  const idOf = (each: TurnSummary) => (each === turns[0] && sought === null ? NEWEST_TURN : each.turnId);
  const choose = (each?: TurnSummary) => each && (() => ask({ turnId: idOf(each) }));
  function filter(change: Filter) {
    const next = { ...question, ...change };
    const [match] = filtered(turns ?? [], next);
    // The newest of all may soon be one that the filter leaves out.
    const isFiltered = next.turnsOf || next.turnsUntil;
    ask({ ...change, turnId: isFiltered ? (match?.turnId ?? question.turnId) : NEWEST_TURN });
  }
  const sessions = [...new Set([...turns.map(({ session }) => session), question.turnsOf ?? []].flat())];
  return (
    <div id="turns" class="turns">
      <div class="fields">
        <label>
          Session
          <select
            value={question.turnsOf ?? ""}
            onChange={(event) => filter({ turnsOf: event.currentTarget.value || undefined })}
          >
            <option value="">All</option>
            {sessions.map((name) => (
              <option key={name} value={name}>
                {legibleName(name)}
              </option>
            ))}
          </select>
        </label>
        <label>
          At or before
          <input
            type="datetime-local"
            defaultValue={question.turnsUntil}
            onInput={(event) => filter({ turnsUntil: event.currentTarget.value || undefined })}
          />
        </label>
      </div>
      {sought !== null && (
        <p class="footnote">
          {turns.length > 0 ? "The turns that showed" : "No turn that is kept showed"} #{sought}.
        </p>
      )}
      {listed.length === 0 && turns.length > 0 && <p class="notice">No turn that is kept passes this filter.</p>}
      <ol aria-label="Turns, newest first">
        {listed.slice(first, first + TURNS_PER_PAGE).map((each) => (
          <li key={each.turnId}>
            <button type="button" aria-current={each.turnId === turn.turnId} onClick={choose(each)}>
              <TurnLine {...each} />
            </button>
          </li>
        ))}
      </ol>
      <Pager
        kind="turns"
        labels={["Newer", "Older"]}
        back={choose(listed[first - 1])}
        forward={choose(listed[first + TURNS_PER_PAGE])}
      >
        {numeral(first + 1)} to {numeral(Math.min(listed.length, first + TURNS_PER_PAGE))} of {numeral(listed.length)}
      </Pager>
    </div>
  );
}

function filtered(turns: TurnSummary[], { turnsOf, turnsUntil }: Filter): TurnSummary[] {
  const end = Date.parse(turnsUntil ?? "") + MINUTE_MS || Number.POSITIVE_INFINITY;
  return turns.filter(({ session, at }) => session === (turnsOf ?? session) && Date.parse(at) < end);
}

function TurnLine({ at, session, omitted, confirmed }: TurnSummary) {
  return (
    <>
      <Moment at={at} pattern={TO_THE_SECOND} />
      <Name of={session} kind="name" />
      {omitted > 0 && <span class="badge warn">{numeral(omitted)} left out</span>}
      {confirmed ? <span class="badge good">Model got it</span> : <span class="badge warn">Not confirmed</span>}
    </>
  );
}
