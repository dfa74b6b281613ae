import type { ComponentChildren } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { Access, forgetToken } from "./access.tsx";
import type { Live } from "./live.ts";
import { TokenForm } from "./token-form.tsx";
import { denialOf, isFinal, troubleOf, UNKNOWN_TOKEN } from "./trouble.ts";

interface Props {
  live: Live<{ epoch: string | null }>;
  heading: ComponentChildren;
  /** What to say to a token whose role does not allow this page. */
  roleAdvice: string;
  children: ComponentChildren;
}

/** The masthead and banners, and the token form in place of a page that is refused. */
export function Frame({ live: { data, error }, heading, roleAdvice, children }: Props) {
  const { hasToken } = useContext(Access);
  const denial = denialOf(error, hasToken, roleAdvice);
  const trouble = error !== undefined && !denial && troubleOf(error);
  const state = denial ? "No access" : trouble ? (isFinal(error) ? "Stopped" : "Retrying") : data && "Live";
  const [epoch, setEpoch] = useState<string | null>();
  useEffect(() => setEpoch((first) => first ?? data?.epoch), [data]);
  const signOut = () => {
    forgetToken();
    location.reload();
  };
  return (
    <>
      <div class="top" data-state={trouble ? "trouble" : state === "Live" ? "live" : undefined}>
        <header class="masthead">
          <a class="brand" href="./">
            <img src="icon.svg" alt="" width="22" height="22" />
            Channel Context Window
          </a>
          {hasToken && denial !== UNKNOWN_TOKEN && (
            <button type="button" onClick={signOut}>
              Forget token
            </button>
          )}
          <span id="pulse" class="pulse" role="status">
            {state ?? "Connecting"}
          </span>
        </header>
        <div id="trouble" class="banner bad" role="alert">
          {trouble && (
            <p>
              <strong>{trouble.title}</strong> {trouble.advice}
            </p>
          )}
        </div>
        {epoch && epoch !== data?.epoch && (
          <div class="banner warn" role="alert">
            <p>
              <strong>The service restarted or lost its history.</strong> Earlier messages and associations may be gone.
              The provisioner must associate its agents again.
            </p>
            <button type="button" onClick={() => setEpoch(data?.epoch)}>
              Dismiss
            </button>
          </div>
        )}
      </div>
      <main>
        <div class="heading">{heading}</div>
        {denial ? <TokenForm denial={denial} /> : children}
      </main>
    </>
  );
}
