import { type ComponentChildren, createContext } from "preact";
import { useMemo, useState } from "preact/hooks";
import { connect } from "./connection.ts";

/** Services under different prefixes of one proxy share a storage, and must not get each other's tokens. */
const KEY = `ccw-sign-in:${location.pathname}`;

interface SignIn {
  /** Stands for the token in the tab's history, which the browser may write to disk. */
  id: number;
  token?: string;
}

const SIGNED_OUT: SignIn = { id: 0 };

export const Access = createContext({
  client: connect(undefined),
  hasToken: false,
  signIn(_token: string | undefined) {},
});

/** Holds the operator's token for as long as the tab lives. Nothing that was seen with one token shows under the next. */
export function SignedIn({ children }: { children: ComponentChildren }) {
  const [{ id, token }, setSignIn] = useState<SignIn>(
    () => JSON.parse(storage()?.getItem(KEY) ?? "null") ?? SIGNED_OUT,
  );
  const access = useMemo(() => {
    // The address of an entry in the tab's history names what a tenant has, so it belongs to the token that it was opened with.
    if ((history.state?.signIn ?? id) !== id) history.replaceState(null, "", location.pathname);
    if (token !== undefined) history.replaceState({ ...history.state, signIn: id }, "");
    return {
      client: connect(token),
      hasToken: token !== undefined,
      signIn(token: string | undefined) {
        const next = token === undefined ? SIGNED_OUT : { id: Math.random(), token };
        if (token === undefined) forgetToken();
        else storage()?.setItem(KEY, JSON.stringify(next));
        setSignIn(next);
      },
    };
  }, [id]);
  return (
    <Access.Provider key={id} value={access}>
      {children}
    </Access.Provider>
  );
}

export function forgetToken(): void {
  storage()?.removeItem(KEY);
}

export function markEntryOpened(): void {
  history.replaceState({ ...history.state, wasOpened: true }, "");
}

/** Lets the next token try this address, unless an earlier token has opened it. */
export function releaseEntry(): void {
  if (!history.state?.wasOpened) history.replaceState(null, "");
}

/** A browser that blocks storage throws at the mere mention of it. The token then lasts for one page. */
export function storage(kind: "sessionStorage" | "localStorage" = "sessionStorage"): Storage | undefined {
  try {
    return window[kind];
  } catch {
    return undefined;
  }
}
