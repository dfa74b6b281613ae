import type { ComponentChildren } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { Access, markEntryOpened } from "./access.tsx";
import { legibleName } from "./foreign-text.tsx";
import { type Live, useLive } from "./live.ts";
import { ModelLine, ServiceFaults } from "./service-state.tsx";
import { TokenForm } from "./token-form.tsx";
import { denialOf, isFinal, troubleOf, UNKNOWN_TOKEN } from "./trouble.ts";

const PRODUCT = "Channel Context Window";

interface Props {
  live: Live<{ epoch: string }>;
  /** The id of the agent or channel that the page is about. */
  subject?: string;
  heading: ComponentChildren;
  /** What to say to a token whose role does not allow this page. */
  roleAdvice: string;
  children: ComponentChildren;
}

/** The masthead and banners, and the token form in place of a page that is refused. */
export function Frame({ live, subject, heading, roleAdvice, children }: Props) {
  const { hasToken, signIn } = useContext(Access);
  const { data, error, catchUp } = live;
  const diagnostics = useLive(null, (client, signal) => client.diagnostics({ signal })).data;
  const denial = denialOf(error, hasToken, roleAdvice);
  const trouble = error !== undefined && !denial && troubleOf(error);
  const state = denial ? "No access" : stateOf(live);
  useLayoutEffect(() => data && markEntryOpened(), [data === undefined]);
  useLayoutEffect(() => {
    document.title = subject ? `${legibleName(subject)} · ${PRODUCT}` : PRODUCT;
  }, [subject]);
  return (
    <>
      <div class="top">
        <header class="masthead">
          <a class="brand" href="./">
            <img src="icon.svg" alt="" width="22" height="22" />
            {PRODUCT}
          </a>
          {hasToken && denial !== UNKNOWN_TOKEN && (
            <button type="button" class="quiet" onClick={() => signIn(undefined)}>
              Forget token
            </button>
          )}
          <span id="pulse" class="pulse" role="status" data-state={state}>
            {state}
          </span>
        </header>
        <div id="trouble" class="banner bad" role="alert">
          {trouble && (
            <p>
              <strong>{trouble.title}</strong> {trouble.advice}
            </p>
          )}
        </div>
        {data && <RestartBanner epoch={data.epoch} />}
        {catchUp && (
          <button type="button" class="primary floating catch-up" onClick={catchUp}>
            Show what has changed
          </button>
        )}
      </div>
      <main>
        <div class="heading">{heading}</div>
        {data && diagnostics && <ServiceFaults {...diagnostics} />}
        {denial ? <TokenForm denial={denial} /> : children}
      </main>
      {data && diagnostics && <ModelLine {...diagnostics} />}
    </>
  );
}

function stateOf({ data, error, catchUp }: Live<unknown>): string {
  if (error !== undefined) return isFinal(error) ? "Stopped" : "Retrying";
  if (catchUp) return "Paused";
  return data ? "Live" : "Connecting";
}

/** Stays until dismissed, since the operator may be looking elsewhere when it happens. */
function RestartBanner({ epoch }: { epoch: string }) {
  const [known, setKnown] = useState(epoch);
  if (epoch === known) return null;
  return (
    <div class="banner warn" role="alert">
      <p>
        <strong>The service restarted, or its store lost data.</strong> What was sent meanwhile may be missing. With
        CCW_DATA_DIR=off, earlier messages and associations are gone too.
      </p>
      <button type="button" onClick={() => setKnown(epoch)}>
        Dismiss
      </button>
    </div>
  );
}
