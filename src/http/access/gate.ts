import type { FastifyRequest } from "fastify";
import { parseId } from "../../protocol/ids.ts";
import { Refusal } from "../../protocol/problem.ts";
import type { TenantWindow } from "../../window/tenant-window.ts";
import type { Windows } from "../../window/windows.ts";
import { type Caller, createCaller, TokenHolders } from "./callers.ts";
import { refuseForeignPage } from "./origin.ts";
import { type AccessPolicy, DEFAULT_TENANT, hasRole, type Role, type TokenEntry } from "./policy.ts";
import { checkSignature, SIGNATURE_HEADER } from "./signature.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** Who may call the route. A route that does not say is for admins only. */
    role?: Role | "public";
  }
  interface FastifyInstance {
    gate: Gate;
  }
  interface FastifyRequest {
    /** Set on every route that is not public. */
    caller: Caller;
  }
}

/** Decides who is calling, and whether they may. The credential alone chooses the tenant. */
export class Gate {
  readonly #policy: AccessPolicy;
  readonly #holders: TokenHolders;
  readonly #anonymous: Caller | undefined;
  readonly #webhook: Caller | undefined;

  constructor(policy: AccessPolicy, store: Windows) {
    this.#policy = policy;
    this.#holders = new TokenHolders(store);
    this.#holders.replace(policy.tokens);
    const inDefaultTenant = (id: string, role: Role) => createCaller(id, role, store.tenant(DEFAULT_TENANT));
    if (policy.tokens.length === 0) this.#anonymous = inDefaultTenant("anonymous", "admin");
    if (policy.webhookSecret !== undefined) this.#webhook = inDefaultTenant("webhook", "ingest");
  }

  /** The window of every tenant that somebody can reach. */
  get windows(): TenantWindow[] {
    const callers = [this.#anonymous ?? [], this.#webhook ?? [], this.#holders.callers].flat();
    return [...new Set(callers.map(({ window }) => window))];
  }

  /** Whether the service needs tokens was settled at start, so no list can open it. */
  replaceTokens(tokens: readonly TokenEntry[]): void {
    this.#holders.replace(tokens);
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

  /** For a request that has waited: refuses it if its token has meanwhile lost the right to the answer. */
  readmit(request: FastifyRequest): void {
    const { revoked, window } = request.caller;
    if (!revoked.aborted) return;
    this.admit(request, request.routeOptions.config.role);
    if (request.caller.window !== window) throw new Refusal("unauthorized", "the token was moved to another tenant");
  }

  /** `admit` lets a signed post through on trust, so the ingest route calls this once it has the body. */
  verifyBody(request: FastifyRequest, body: Buffer): void {
    const signature = request.headers[SIGNATURE_HEADER];
    const secret = this.#policy.webhookSecret;
    if (secret !== undefined && signature !== undefined) checkSignature(secret, body, String(signature));
  }

  #holderOf(authorization = ""): Caller {
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    const caller = token === undefined ? undefined : this.#holders.find(token);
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
