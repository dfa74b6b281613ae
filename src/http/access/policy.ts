export const ROLES = ["reader", "ingest", "provisioner", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const DEFAULT_TENANT = "default";

export interface TokenEntry {
  token: string;
  role: Role;
  tenant: string;
  /** Confines a reader to these canonical agent ids. */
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

export function tenantsOf({ tokens, webhookSecret }: AccessPolicy): string[] {
  const usesDefault = tokens.length === 0 || webhookSecret !== undefined;
  return [...new Set([...(usesDefault ? [DEFAULT_TENANT] : []), ...tokens.map((entry) => entry.tenant)])];
}
