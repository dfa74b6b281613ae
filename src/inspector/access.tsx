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
  /** Ties this entry of the tab's history to the token, once that has opened it. */
  claimEntry() {},
});

/** Holds the operator's token for as long as the tab lives. Nothing that was seen with one token shows under the next. */
export function SignedIn({ children }: { children: ComponentChildren }) {
  const [{ id, token }, setSignIn] = useState<SignIn>(
    () => JSON.parse(storage()?.getItem(KEY) ?? "null") ?? SIGNED_OUT,
  );
  const access = useMemo(() => {
    // The address and the searches of an entry name what another tenant has.
    if ((history.state?.signIn ?? id) !== id) history.replaceState(null, "", location.pathname);
    return {
      client: connect(token),
      hasToken: token !== undefined,
      signIn(token: string | undefined) {
        const next = token === undefined ? SIGNED_OUT : { id: Math.random(), token };
        if (token === undefined) forgetToken();
        else storage()?.setItem(KEY, JSON.stringify(next));
        setSignIn(next);
      },
      claimEntry: () => history.replaceState({ ...history.state, signIn: id }, ""),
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

/** A browser that blocks storage throws at the mere mention of it. The token then lasts for one page. */
function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}
