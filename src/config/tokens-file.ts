import { DEFAULT_TENANT, ROLES, type TokenEntry } from "../http/access/policy.ts";
import { decodeBody } from "../http/body/decode.ts";
import { ObjectReader } from "../http/body/object-reader.ts";
import { parseId } from "../protocol/ids.ts";
import { Refusal } from "../protocol/problem.ts";
import { parseToken, SettingError } from "./values.ts";

const KEYS = ["token", "role", "tenant", "agents"];

/** Errors name the entry and never repeat a key or value, since a secret may have been put in any place. */
export function parseTokensFile(bytes: Buffer): TokenEntry[] {
  const entries: TokenEntry[] = [];
  const numberByToken = new Map<string, number>();
  let where = "";
  try {
    const reader = new ObjectReader();
    reader.push(decodeBody(bytes), ({ value, index, line }) => {
      where = `entry ${index + 1} (index ${index}, line ${line})`;
      const entry = parseEntry(value);
      const first = numberByToken.get(entry.token);
      if (first !== undefined) throw new SettingError(`its token is the same as that of entry ${first}`);
      numberByToken.set(entry.token, entries.push(entry));
    });
    reader.end();
  } catch (error) {
    if (error instanceof SettingError) throw new SettingError(`CCW_TOKENS_FILE, ${where}: ${error.message}`);
    if (!(error instanceof Refusal)) throw error;
    const { field, index = 0, line = 1 } = error.place;
    const fault = field ? `entry ${index + 1} (index ${index}, line ${line}) has a key twice` : error.message;
    throw new SettingError(`CCW_TOKENS_FILE must be a JSON array of {${KEYS.join(", ")}}: ${fault}`);
  }
  if (entries.length === 0) throw new SettingError("CCW_TOKENS_FILE has no entries; add one, or unset it");
  return entries;
}

function parseEntry(fields: Record<string, unknown>): TokenEntry {
  // Ignoring a misspelt "agents" or "tenant" would give the token more than was meant.
  const unknown = Object.keys(fields).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) {
    const shown = /^(token|role|tenant|agent)(s|_?ids?)?$/i.test(unknown) ? `the key "${unknown}"` : "one of its keys";
    throw new SettingError(`${shown} is not known; the keys are ${KEYS.join(", ")}`);
  }
  const token = typeof fields.token === "string" ? parseToken(fields.token) : undefined;
  if (token === undefined) throw new SettingError("token must be a string of printable ASCII without spaces");
  const role = ROLES.find((known) => known === fields.role);
  if (role === undefined) throw new SettingError(`role must be one of ${ROLES.join(", ")}`);
  const tenant = fields.tenant === undefined ? DEFAULT_TENANT : idIn(fields.tenant, "tenant");
  if (fields.agents === undefined) return { token, role, tenant };
  if (role !== "reader" && role !== "agent") throw new SettingError("agents can confine only a reader or an agent");
  if (!Array.isArray(fields.agents) || fields.agents.length === 0) {
    throw new SettingError("agents must be a list of at least one agent id; leave it out to allow all");
  }
  return { token, role, tenant, agents: fields.agents.map((id, index) => idIn(id, `agents[${index}]`)) };
}

function idIn(value: unknown, field: string): string {
  if (typeof value !== "string") throw new SettingError(`${field} must be a string`);
  try {
    return parseId(value, field);
  } catch (error) {
    throw new SettingError((error as Refusal).message);
  }
}
