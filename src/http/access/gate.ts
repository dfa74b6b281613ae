import type { FastifyRequest } from "fastify";
import { parseId } from "../../protocol/ids.ts";
import { Refusal } from "../../protocol/problem.ts";
import type { TenantWindow, WindowStore } from "../../window/store.ts";
import { Keyring } from "./keyring.ts";
import { refuseForeignPage } from "./origin.ts";
import { type AccessPolicy, DEFAULT_TENANT, hasRole, type Role } from "./policy.ts";
import { checkSignature, SIGNATURE_HEADER } from "./signature.ts";

export interface Caller {
  /** Names the credential without giving it away. */
  readonly id: string;
  readonly role: Role;
  readonly agents?: ReadonlySet<string>;
  readonly window: TenantWindow;
}

declare module "fastify" {
  interface FastifyContextConfig {
    /** Who may call the route. A route that does not say is for admins only. */
    role?: Role | "public";
  }
  interface FastifyRequest {
    /** Set on every route that is not public. */
    caller: Caller;
  }
}

/** Decides who is calling, and whether they may. The credential alone chooses the tenant. */
export class Gate {
  readonly #policy: AccessPolicy;
  readonly #keyring = new Keyring<Caller>();
  readonly #anonymous: Caller | undefined;
  readonly #webhook: Caller | undefined;

  constructor(policy: AccessPolicy, store: WindowStore) {
    this.#policy = policy;
    for (const [index, { token, role, tenant, agents }] of policy.tokens.entries()) {
      this.#keyring.add(token, {
        id: `token-${index}`,
        role,
        agents: agents && new Set(agents),
        window: store.tenant(tenant),
      });
    }
    const inDefaultTenant = (id: string, role: Role): Caller => ({ id, role, window: store.tenant(DEFAULT_TENANT) });
    if (policy.tokens.length === 0) this.#anonymous = inDefaultTenant("anonymous", "admin");
    if (policy.webhookSecret !== undefined) this.#webhook = inDefaultTenant("webhook", "ingest");
  }

  /** Runs before the body is read, so a caller without access costs no memory. */
  admit(request: FastifyRequest, needed: Role | "public" = "admin"): void {
    const { headers } = request;
    const signer = needed === "ingest" && headers[SIGNATURE_HEADER] !== undefined ? this.#webhook : undefined;
    if (this.#anonymous && !signer) refuseForeignPage(headers, this.#policy.isLoopback);
    if (needed === "public") return;

    const hasToken = !this.#anonymous && headers.authorization !== undefined;
    const needsSignature = needed === "ingest" && this.#webhook !== undefined;
    const caller = hasToken
      ? this.#holderOf(headers.authorization)
      : (signer ?? (needsSignature ? undefined : this.#anonymous));
    if (!caller) {
      const ways = needsSignature ? "X-Qhorus-Signature or a token" : "a token";
      throw new Refusal("unauthorized", `this route needs ${ways} (Authorization: Bearer …)`);
    }
    if (!hasRole(caller, needed)) {
      throw new Refusal("wrong_role", `this route needs the role ${needed}, and the token has ${caller.role}`);
    }
    if (caller.agents && !caller.agents.has(agentIdOf(request))) {
      throw new Refusal("wrong_agent", "the token is not for this agent", { field: "agentId" });
    }
    request.caller = caller;
  }

  /** `admit` lets a signed post through on trust, so the ingest route calls this once it has the body. */
  verifyBody(request: FastifyRequest, body: Buffer): void {
    const signature = request.headers[SIGNATURE_HEADER];
    const secret = this.#policy.webhookSecret;
    if (secret !== undefined && signature !== undefined) checkSignature(secret, body, String(signature));
  }

  #holderOf(authorization = ""): Caller {
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    const caller = token === undefined ? undefined : this.#keyring.find(token);
    if (caller) return caller;
    throw new Refusal(
      "unauthorized",
      token ? "the token is not known" : 'Authorization must be "Bearer", then the token',
    );
  }
}

export function agentIdOf(request: FastifyRequest): string {
  return parseId((request.params as { agentId?: string }).agentId ?? "", "agentId");
}
