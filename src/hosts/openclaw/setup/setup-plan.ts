import { PLUGIN } from "../plugin/manifest.ts";
import { ENTRY_PATH, type PluginsConfig } from "./installation.ts";

export interface ConfigChange {
  path: string;
  value: unknown;
  /** The value as it may be printed. */
  shown: string;
}

/** What must be set for the hook to run and reach the service. Everything else is left as it is. */
export function configChanges(plugins: PluginsConfig, baseUrl: string, token: string | undefined): ConfigChange[] {
  const { enabled, hooks, config } = plugins.entries?.[PLUGIN.id] ?? {};
  const { allow = [] } = plugins;
  const changes: ConfigChange[] = [];
  const set = (path: string, value: unknown, shown = JSON.stringify(value)) => changes.push({ path, value, shown });

  // An empty list allows every plugin, so starting one would turn the others off.
  if (allow.length > 0 && !allow.includes(PLUGIN.id)) set("plugins.allow", [...allow, PLUGIN.id]);
  if (enabled !== true) set(`${ENTRY_PATH}.enabled`, true);
  if (hooks?.allowConversationAccess !== true) set(`${ENTRY_PATH}.hooks.allowConversationAccess`, true);
  if (hooks?.allowPromptInjection === false) set(`${ENTRY_PATH}.hooks.allowPromptInjection`, true);
  if (config?.baseUrl !== baseUrl) set(`${ENTRY_PATH}.config.baseUrl`, baseUrl);
  // OpenClaw never shows the token that it has, so it cannot be compared.
  if (token !== undefined) set(`${ENTRY_PATH}.config.token`, token, "the value of CCW_TOKEN");
  return changes;
}

/** The input of `openclaw config patch`, which merges objects. */
export function asPatch(changes: ConfigChange[]): string {
  type Branch = Record<string, unknown>;
  const patch: Branch = {};
  for (const { path, value } of changes) {
    const keys = path.split(".");
    let branch = patch;
    for (const key of keys.slice(0, -1)) {
      branch[key] ??= {};
      branch = branch[key] as Branch;
    }
    branch[keys.at(-1) ?? ""] = value;
  }
  return JSON.stringify(patch);
}
