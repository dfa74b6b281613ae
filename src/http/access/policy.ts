export const ROLES = ["reader", "agent", "ingest", "provisioner", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** An admin may do everything, and an agent is a reader that may also post. */
export function hasRole({ role }: { role: Role }, needed: Role): boolean {
  return role === needed || role === "admin" || (role === "agent" && needed === "reader");
}

export const DEFAULT_TENANT = "default";

export interface TokenEntry {
  token: string;
  role: Role;
  tenant: string;
  /** Confines a reader or an agent to these canonical agent ids. */
  agents?: readonly string[];
}

export interface AccessPolicy {
  /** With none, every caller is an admin of the default tenant. */
  tokens: readonly TokenEntry[];
  webhookSecret?: string;
  /** Requests a second for each token. */
  rateLimit?: number;
  /** The service listens on loopback only, so a Host that is not loopback is a trick. */
  isLoopback: boolean;
}
