import type { Status, TeamStatus } from "../../client/index.ts";
import { Name, Snippet } from "../foreign-text.tsx";
import { Age, Avatar, counted, numeral, roomHref } from "../parts.tsx";
import { Parties, Progress } from "../requests.tsx";

const REQUESTS_SHOWN = 5;
const TEAMS_SHOWN = 6;

/** The requests that only a person can move on: those to a person, and those that nobody has answered in time. */
export function Waiting({ requests, totals }: Status) {
  const waiting = requests.filter(({ isForPerson, state }) => isForPerson || state === "overdue");
  if (waiting.length === 0) return null;
  const rows = waiting.map((request) => {
    const { windowSeq, channelId, channelName, senderId, content } = request.message;
    return (
      <li key={windowSeq} class="row-link with-avatar">
        <Avatar of={senderId} />
        <div>
          <div class="facts">
            <Parties {...request.message} />
            <Name of={channelName || channelId} />
            <Progress {...request} />
          </div>
          <a href={roomHref(channelId, windowSeq)}>
            <Snippet text={content.trim() || `#${windowSeq}`} />
          </a>
        </div>
      </li>
    );
  });
  const folded = rows.splice(REQUESTS_SHOWN);
  const mayBeMore = waiting.length === requests.length && totals.requests > requests.length;
  return (
    <section id="waiting" class="card waiting" aria-labelledby="waiting-title">
      <header>
        <h2 id="waiting-title">
          Waiting for you <span class="total">{numeral(waiting.length) + (mayBeMore ? "+" : "")}</span>
        </h2>
      </header>
      <ul class="rows">{rows}</ul>
      {folded.length > 0 && (
        <details class="more">
          <summary>{numeral(folded.length)} more</summary>
          <ul class="rows">{folded}</ul>
        </details>
      )}
    </section>
  );
}

export function Teams({ teams, totals }: Status) {
  if (teams.length === 0) return null;
  return (
    <section id="teams" class="teams" aria-label="Teams">
      <ul>
        {teams.slice(0, TEAMS_SHOWN).map((team) => (
          <Team key={team.channelId} {...team} />
        ))}
      </ul>
      {totals.teams > TEAMS_SHOWN && (
        <p class="hint small">
          These {TEAMS_SHOWN} of {numeral(totals.teams)} were active last. All are under Channels, below.
        </p>
      )}
    </section>
  );
}

function Team({ channelId, channelName, agentIds, agentCount, unanswered, pins, newest }: TeamStatus) {
  return (
    <li class="card row-link team">
      <div class="byline">
        <h2>
          <a href={roomHref(channelId)}>
            <Name of={channelName || channelId} />
          </a>
        </h2>
        {newest && <Age of={newest.receivedAt} />}
      </div>
      <p class="hint">
        {newest
          ? [<Name key="by" of={newest.senderId} kind="name" />, <Snippet key="said" text={newest.content} />]
          : "It holds no messages."}
      </p>
      <div class="facts">
        <span class="avatars">
          {agentIds.map((agentId) => (
            <Avatar key={agentId} of={agentId} />
          ))}
        </span>
        <span>{counted(agentCount, "agent")}</span>
        {unanswered > 0 && <span class="badge warn">{numeral(unanswered)} unanswered</span>}
        {pins > 0 && <span class="badge pin">{numeral(pins)} pinned</span>}
      </div>
    </li>
  );
}
