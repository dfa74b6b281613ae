import { byId, onSubmit } from "./dom.ts";
import { patch } from "./patch.ts";
import { type Denial, UNKNOWN_TOKEN } from "./trouble.ts";

/** Services under different prefixes of one proxy share a storage, and must not get each other's tokens. */
const KEY = `ccw-token:${location.pathname}`;
const POSSIBLE_TOKEN = /^[!-~]+$/;

/** Asks for the operator's token, and holds it for as long as the tab lives. */
export class TokenPrompt {
  readonly #form = byId("token-form");
  readonly #field = byId<HTMLInputElement>("token");
  readonly #forget = byId("forget-token");
  #token: string | undefined;

  constructor(onToken: () => void) {
    this.#keep(storage()?.getItem(KEY) ?? undefined);
    onSubmit(this.#form, () => {
      const token = this.#field.value.trim();
      this.#field.value = "";
      if (!POSSIBLE_TOKEN.test(token)) return this.ask(UNKNOWN_TOKEN);
      this.#keep(token);
      onToken();
    });
    this.#forget.addEventListener("click", () => {
      this.#keep(undefined);
      // Reloading also drops whatever was read with the token.
      location.reload();
    });
    // The Back button can revive a page whose token was forgotten or replaced on a later one.
    addEventListener("pageshow", ({ persisted }) => {
      if (persisted && (storage()?.getItem(KEY) ?? undefined) !== this.#token) location.reload();
    });
  }

  get token(): string | undefined {
    return this.#token;
  }

  ask({ title, advice, isUnknownToken }: Denial): void {
    if (isUnknownToken) this.#keep(undefined);
    patch(byId("token-title"), title);
    patch(byId("token-advice"), advice);
    this.#form.hidden = false;
    if (this.#token === undefined) this.#field.focus();
  }

  close(): void {
    this.#form.hidden = true;
  }

  #keep(token: string | undefined): void {
    this.#token = token;
    this.#forget.hidden = token === undefined;
    if (token === undefined) storage()?.removeItem(KEY);
    else storage()?.setItem(KEY, token);
  }
}

/** A browser that blocks storage throws at the mere mention of it. The token then lasts for one page. */
function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}
