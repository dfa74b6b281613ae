import { readFileSync } from "node:fs";
import { BlockList, isIP } from "node:net";
import { type AccessPolicy, DEFAULT_TENANT, type TokenEntry } from "../http/access/policy.ts";
import type { Settings } from "./settings.ts";
import { parseTokensFile } from "./tokens-file.ts";
import { SettingError } from "./values.ts";

export type TokenSettings = Pick<Settings, "adminToken" | "tokensFile">;

/** Gathers the credentials, and refuses settings that would leave the service open to the network by accident. */
export function loadAccessPolicy(settings: Settings): AccessPolicy {
  const { host, webhookSecret, rateLimit } = settings;
  const tokens = loadTokens(settings);
  const isLoopback = isLoopbackHost(host);
  if (tokens.length === 0 && !isLoopback && !settings.allowAnonymous) {
    throw new SettingError(
      `CCW_HOST ${host} is open to the network: set CCW_ADMIN_TOKEN or CCW_TOKENS_FILE (or CCW_ALLOW_ANONYMOUS=true to let anyone in)`,
    );
  }
  return { tokens, webhookSecret, rateLimit: rateLimit === "off" ? undefined : rateLimit, isLoopback };
}

export function loadTokens({ adminToken, tokensFile }: TokenSettings): TokenEntry[] {
  const tokens = tokensFile === undefined ? [] : parseTokensFile(readTokensFile(tokensFile));
  const repeated = tokens.findIndex((entry) => entry.token === adminToken);
  if (repeated >= 0) {
    throw new SettingError(`CCW_TOKENS_FILE, entry ${repeated + 1}: its token is the same as CCW_ADMIN_TOKEN`);
  }
  return adminToken === undefined ? tokens : [...tokens, { token: adminToken, role: "admin", tenant: DEFAULT_TENANT }];
}

function readTokensFile(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new SettingError(
      `CCW_TOKENS_FILE must be the path of a readable file (${(error as NodeJS.ErrnoException).code})`,
    );
  }
}

function isLoopbackHost(host: string): boolean {
  const family = isIP(host);
  if (family === 0) return host.toLowerCase() === "localhost";
  const loopback = new BlockList();
  loopback.addSubnet("127.0.0.0", 8);
  loopback.addAddress("::1", "ipv6");
  return loopback.check(host, family === 4 ? "ipv4" : "ipv6");
}
