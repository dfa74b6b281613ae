import type { ComponentChildren } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { RequestStatus, Status } from "../../client/index.ts";
import { Access } from "../access.tsx";
import { Name } from "../foreign-text.tsx";
import { Frame } from "../frame.tsx";
import { useIfAdmin, useLive } from "../live.ts";
import { PagedList, usePaging } from "../overview/paged-list.tsx";
import { AgentRows } from "../overview/rows.tsx";
import { BackLink, counted, numeral } from "../parts.tsx";
import { Problem } from "../problems.tsx";
import type { Actions, Removal } from "./actions.ts";
import { Composer } from "./composer.tsx";
import { Conversation } from "./conversation.tsx";
import { type Page, type Place, usePlace } from "./place.ts";
import { RemovalDialog } from "./removal-dialog.tsx";
import { Sidebar } from "./sidebar.tsx";

const WAIT_MS = 25_000;
/** A busy channel is read again at most this often. */
const BREATH_MS = 300;

export function RoomPage({ channelId }: { channelId: string }) {
  const place = usePlace();
  const { query } = place;
  const paging = usePaging("readers");
  const ifAdmin = useIfAdmin();
  const live = useLive([query, paging.query], async (client, signal) => {
    const [report] = (await client.listProblems({ channelId, signal })).channels;
    const readers = await client.listReaders(channelId, { ...paging.query, signal });
    const status = await ifAdmin(() => client.status({ channelId, signal }));
    const page = status && { query, ...(await client.channelMessages(channelId, { ...query, signal })) };
    return { epoch: readers.epoch, report, readers, status, page };
  });
  const { report, readers, status, page } = live.data ?? {};
  const name = (status?.teams[0] ?? report)?.channelName || channelId;
  const heading = (
    <>
      <div>
        <BackLink />
        <h1>
          <Name of={name} /> {name !== channelId && <Name of={channelId} kind="id" />}
        </h1>
      </div>
      {status && report?.problem !== "unknown" && <Shortcuts {...status} />}
    </>
  );
  const listsReaders = readers && readers.total > (status?.agents.length ?? 0);
  const problem = report && (
    <div id="problems" class="room-problem">
      <Problem report={report} />
    </div>
  );
  return (
    <Frame live={live} subject={name} heading={heading} roleAdvice="A team's room needs an admin token.">
      {status && page && report?.problem !== "unknown" ? (
        <Room
          channelId={channelId}
          status={status}
          page={page}
          place={place}
          problem={problem}
          refresh={live.refresh}
        />
      ) : (
        problem && <div class="card">{problem}</div>
      )}
      {readers && !status && <p class="hint">Only an admin token reads and writes the conversation.</p>}
      {listsReaders && (
        <PagedList title="Readers" searchBy="id" paging={paging} page={readers} rows={readers.associations.length}>
          <AgentRows agents={readers.associations} channelId={channelId} />
        </PagedList>
      )}
    </Frame>
  );
}

/** On a phone the sidebar lies below the conversation. */
function Shortcuts({ totals }: Status) {
  const show = (id: string) => () => document.getElementById(id)?.scrollIntoView();
  return (
    <div class="shortcuts">
      <button type="button" onClick={show("unanswered")}>
        {numeral(totals.requests)} unanswered
      </button>
      <button type="button" onClick={show("pins")}>
        {numeral(totals.pins)} pinned
      </button>
      <button type="button" onClick={show("members")}>
        {counted(totals.agents, "agent")}
      </button>
    </div>
  );
}

interface RoomProps {
  channelId: string;
  status: Status;
  page: Page;
  place: Place;
  /** Takes its room from the conversation, so that the message box stays on the screen. */
  problem: ComponentChildren;
  refresh(): void;
}

function Room({ channelId, status, page, place, problem, refresh }: RoomProps) {
  const [answered, setAnswered] = useState<RequestStatus>();
  const [removal, setRemoval] = useState<Removal>();
  useArrival(channelId, page.next === null ? (page.messages.at(-1)?.windowSeq ?? 0) : undefined, refresh);
  const actions: Actions = { goTo: place.goTo, answer: setAnswered, remove: setRemoval };
  function onRemoved() {
    // The box must not go on quoting what was erased.
    if (removal?.kind === "erase" && removal.message.windowSeq === answered?.message.windowSeq) setAnswered(undefined);
    refresh();
  }
  function onPosted() {
    place.goToNewest();
    refresh();
  }
  return (
    <div class="columns room">
      <section class="card talk" aria-label="Conversation">
        {problem}
        <button type="button" class="skip" onClick={() => document.getElementById("draft")?.focus()}>
          Skip to the message box
        </button>
        <Conversation page={page} place={place} actions={actions} />
        <Composer
          channelId={channelId}
          status={status}
          answered={answered}
          stopAnswering={() => setAnswered(undefined)}
          onPosted={onPosted}
        />
      </section>
      <Sidebar status={status} actions={actions} />
      {removal && <RemovalDialog {...removal} onRemoved={onRemoved} onClose={() => setRemoval(undefined)} />}
    </div>
  );
}

/** Tells of the next message at once. The regular reads find all else, and report what goes wrong. */
function useArrival(channelId: string, after: number | undefined, onArrival: () => void): void {
  const { client } = useContext(Access);
  useEffect(() => {
    const leaving = new AbortController();
    async function wait() {
      while (after !== undefined && !document.hidden) {
        await new Promise((resolve) => setTimeout(resolve, BREATH_MS));
        const query = { after, limit: 1, waitMs: WAIT_MS, signal: leaving.signal };
        if ((await client.channelMessages(channelId, query)).messages.length > 0) return onArrival();
      }
    }
    wait().catch(() => {});
    return () => leaving.abort();
  }, [after]);
}
