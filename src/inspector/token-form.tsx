import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Access, forgetToken, releaseEntry } from "./access.tsx";
import { type Explanation, UNKNOWN_TOKEN } from "./trouble.ts";

const POSSIBLE_TOKEN = /^[!-~]+$/;

export function TokenForm({ denial }: { denial: Explanation }) {
  const { signIn } = useContext(Access);
  const field = useRef<HTMLInputElement>(null);
  const [isImpossible, setImpossible] = useState(false);
  const { title, advice } = isImpossible ? UNKNOWN_TOKEN : denial;
  // Before the paint: any later, the operator may already be typing in another field.
  useLayoutEffect(() => {
    if (denial === UNKNOWN_TOKEN) {
      forgetToken();
      releaseEntry();
    }
    field.current?.focus();
  }, [denial.title]);
  function submit(event: Event) {
    event.preventDefault();
    const token = field.current?.value.trim() ?? "";
    field.current?.form?.reset();
    setImpossible(!POSSIBLE_TOKEN.test(token));
    if (!POSSIBLE_TOKEN.test(token)) return;
    releaseEntry();
    signIn(token);
  }
  return (
    <form class="card gate" aria-labelledby="token-title" onSubmit={submit}>
      <div role="alert">
        <h2 id="token-title">{title}</h2>
        <p id="token-advice" class="hint">
          {advice}
        </p>
      </div>
      <div class="inline">
        <input
          id="token"
          ref={field}
          type="password"
          aria-label="Token"
          placeholder="Token"
          autocomplete="off"
          required
        />
        <button class="primary" type="submit">
          Use token
        </button>
      </div>
      <p class="hint small">It is kept in this tab only, until you close the tab or forget the token.</p>
    </form>
  );
}
