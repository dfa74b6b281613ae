import type { ComponentChildren } from "preact";
import type { AgentStatus, Status, WindowMessage } from "../../client/index.ts";
import { CAN_POST } from "../../protocol/speaking.ts";
import { Name, Snippet } from "../foreign-text.tsx";
import { Age, AgentLink, Avatar, numeral, PinBadge, Tags } from "../parts.tsx";
import { Parties } from "../requests.tsx";
import type { Actions } from "./actions.ts";
import { LiftButton, Unanswered } from "./post.tsx";

export function Sidebar({ status, actions }: { status: Status; actions: Actions }) {
  const { requests, pins, agents, senders, totals } = status;
  const people = senders.filter(({ isPerson }) => isPerson);
  const lastPosts = new Map(senders.map(({ senderId, lastPostAt }) => [senderId, lastPostAt]));
  const opening = ({ windowSeq, content }: WindowMessage) => (
    <button type="button" class="opening" onClick={() => actions.goTo(windowSeq)}>
      <Snippet text={content.trim() || `#${windowSeq}`} />
    </button>
  );
  return (
    <aside class="sidebar">
      <Panel id="unanswered" title="Unanswered" total={totals.requests} empty="Every request has its answer.">
        {requests.map((request) => (
          <li key={request.message.windowSeq}>
            <div class="facts">
              <Parties {...request.message} />
            </div>
            {opening(request.message)}
            <Unanswered request={request} actions={actions} />
          </li>
        ))}
      </Panel>
      <Panel
        id="pins"
        title="Pins and rules"
        total={totals.pins}
        empty="A rule that you write stays before every agent until you lift it."
      >
        {pins.map((pin) => (
          <li key={pin.windowSeq}>
            {opening(pin)}
            <div class="facts progress">
              <PinBadge until={pin.pinnedUntil ?? pin.receivedAt} />
              <span>
                <Name of={pin.senderId} /> {pin.target && ["to ", <Name key="" of={pin.target} />]}
              </span>
              <LiftButton message={pin} actions={actions} />
            </div>
          </li>
        ))}
      </Panel>
      <Panel
        id="members"
        title="Who is here"
        total={totals.agents + people.length}
        empty="No agent reads this channel."
      >
        {[
          ...agents.map((agent) => <Agent key={agent.agentId} {...agent} lastPostAt={lastPosts.get(agent.agentId)} />),
          ...people.map((person) => <Person key={person.senderId} {...person} />),
        ]}
      </Panel>
    </aside>
  );
}

interface PanelProps {
  id: string;
  title: string;
  total: number;
  empty: string;
  children: ComponentChildren[];
}

function Panel({ id, title, total, empty, children }: PanelProps) {
  return (
    <section id={id} class="card" aria-labelledby={`${id}-title`}>
      <header>
        <h2 id={`${id}-title`}>
          {title} <span class="total">{numeral(total)}</span>
        </h2>
      </header>
      {total === 0 ? <p class="footnote">{empty}</p> : <ul class="rows">{children}</ul>}
      {total > children.length && <p class="footnote">These are the first {numeral(children.length)}.</p>}
    </section>
  );
}

function Agent({ agentId, lastActiveAt, lastPostAt, tags }: AgentStatus & { lastPostAt?: string }) {
  // An agent that only has the tools takes no turns.
  const activeAt = lastPostAt && lastPostAt > (lastActiveAt ?? "") ? lastPostAt : lastActiveAt;
  return (
    <li class="member row-link with-avatar">
      <Avatar of={agentId} />
      <div class="facts">
        <AgentLink agentId={agentId} />
        {!tags.includes(CAN_POST) && <span>reads only</span>}
        <Tags tags={tags.filter((tag) => tag !== CAN_POST)} />
        <span class="last-active">{activeAt ? <Age of={activeAt} /> : "not active yet"}</span>
      </div>
    </li>
  );
}

function Person({ senderId, lastPostAt }: Status["senders"][number]) {
  return (
    <li class="member with-avatar">
      <Avatar of={senderId} isPerson />
      <div class="facts">
        <Name of={senderId} kind="name" />
        <span>person</span>
        <span class="last-active">
          <Age of={lastPostAt} />
        </span>
      </div>
    </li>
  );
}
