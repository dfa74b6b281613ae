import { type ComponentChildren, createContext } from "preact";
import { useMemo, useState } from "preact/hooks";
import { connect } from "./connection.ts";

/** Services under different prefixes of one proxy share a storage, and must not get each other's tokens. */
const KEY = `ccw-token:${location.pathname}`;

export const Access = createContext({ client: connect(undefined), hasToken: false, signIn(_token: string) {} });

/** Holds the operator's token for as long as the tab lives. */
export function SignedIn({ children }: { children: ComponentChildren }) {
  const [token, setToken] = useState(() => {
    // The Back button can revive a page whose token was forgotten or replaced on a later one.
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    return storage()?.getItem(KEY) ?? undefined;
  });
  const access = useMemo(() => {
    const signIn = (token: string) => {
      storage()?.setItem(KEY, token);
      setToken(token);
    };
    return { client: connect(token), hasToken: token !== undefined, signIn };
  }, [token]);
  // The key starts the page over, so nothing that was read with one token shows under the next.
  return (
    <Access.Provider key={token} value={access}>
      {children}
    </Access.Provider>
  );
}

export function forgetToken(): void {
  storage()?.removeItem(KEY);
}

/** A browser that blocks storage throws at the mere mention of it. The token then lasts for one page. */
function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}
