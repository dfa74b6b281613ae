import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer, isIPv6 } from "node:net";
import { resolve } from "node:path";
import { CCW } from "../program-path.ts";
import type { Plan } from "./saved-plan.ts";

/** One of the service's settings. Secrets have no flag. */
export interface Setting {
  variable: string;
  flag?: string;
  default?: string;
}

/** Beside its settings: where the user's folders are, and how the model is fetched. */
const SURROUNDINGS =
  /^(HOME|XDG_(DATA|CACHE|STATE)_HOME|TMPDIR|TZ|USERPROFILE|(LOCAL)?APPDATA|SystemRoot|HF_(ENDPOINT|HUB_OFFLINE)|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;
const PASSWORD_IN_URL = /@|password=/i;

/** Gives the plan to save, and the whole environment for the first start. */
export async function planFor(settings: Setting[], given: NodeJS.ProcessEnv, flags: string[]) {
  const env = { ...given };
  const settingOf = (name: string) => env[name]?.trim() ?? settings.find(({ variable }) => variable === name)?.default;
  // The service does not run in this folder, which may be a worktree that is soon removed.
  for (const name of ["CCW_DATA_DIR", "CCW_TOKENS_FILE", "CCW_MODEL"]) {
    const path = env[name]?.trim();
    if (path && path.toLowerCase() !== "off" && (name !== "CCW_MODEL" || existsSync(path))) env[name] = resolve(path);
  }
  // It must come back at the same address.
  if (settingOf("CCW_PORT") === "0") env.CCW_PORT = String(await freePort());

  const isSecret = (name: string) =>
    settings.some(({ variable, flag }) => variable === name && !flag) ||
    (/^CCW_STORE$|_PROXY$|_ENDPOINT$/i.test(name) && PASSWORD_IN_URL.test(env[name] ?? ""));
  const variables = settings.map(({ variable }) => variable).filter((name) => env[name] !== undefined);
  const saved = [...variables, ...Object.keys(env).filter((name) => SURROUNDINGS.test(name))];
  const host = String(settingOf("CCW_HOST")).replace(/^(0\.0\.0\.0|::|localhost)$/, "127.0.0.1");
  const plan: Plan = {
    version: 1,
    id: randomUUID(),
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${settingOf("CCW_PORT")}`,
    node: process.execPath,
    args: [CCW, "serve", ...flags],
    env: Object.fromEntries(saved.filter((name) => !isSecret(name)).map((name) => [name, String(env[name])])),
    unsaved: variables.filter(isSecret),
  };
  return { plan, env };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
