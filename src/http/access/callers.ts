import { hash, randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { TenantWindow } from "../../window/tenant-window.ts";
import type { Windows } from "../../window/windows.ts";
import type { Role, TokenEntry } from "./policy.ts";

export interface Caller {
  /** Names the credential without giving it away. It lasts as long as the token, whatever else changes. */
  readonly id: string;
  readonly role: Role;
  readonly agents?: ReadonlySet<string>;
  readonly window: TenantWindow;
  /** Aborts when the token is removed, or is given other rights than these. */
  readonly revoked: AbortSignal;
}

interface Holder {
  caller: Caller;
  rights: string;
  revocation: AbortController;
}

export function createCaller(id: string, role: Role, window: TenantWindow, revocation = new AbortController()): Caller {
  // Each waiting read listens.
  setMaxListeners(0, revocation.signal);
  return { id, role, window, revoked: revocation.signal };
}

/** The callers that the current tokens stand for. */
export class TokenHolders {
  readonly #store: Windows;
  /** Only salted digests are compared, so the time that a search takes says nothing about the tokens. */
  readonly #salt = randomUUID();
  #byDigest = new Map<string, Holder>();

  constructor(store: Windows) {
    this.#store = store;
  }

  get callers(): Caller[] {
    return [...this.#byDigest.values()].map(({ caller }) => caller);
  }

  find(token: string): Caller | undefined {
    return this.#byDigest.get(this.#digest(token))?.caller;
  }

  /** Changes nothing if it throws. */
  replace(entries: readonly TokenEntry[]): void {
    const earlier = this.#byDigest;
    this.#byDigest = new Map(entries.map((entry) => [this.#digest(entry.token), this.#holderOf(entry)]));
    for (const [digest, holder] of earlier) if (this.#byDigest.get(digest) !== holder) holder.revocation.abort();
  }

  #digest(token: string): string {
    return hash("sha256", this.#salt + token, "base64");
  }

  #holderOf({ token, role, tenant, agents }: TokenEntry): Holder {
    const known = this.#byDigest.get(this.#digest(token));
    const rights = JSON.stringify([role, tenant, agents]);
    if (known?.rights === rights) return known;
    const revocation = new AbortController();
    const caller = createCaller(known?.caller.id ?? randomUUID(), role, this.#store.tenant(tenant), revocation);
    return { caller: { ...caller, agents: agents && new Set(agents) }, rights, revocation };
  }
}
