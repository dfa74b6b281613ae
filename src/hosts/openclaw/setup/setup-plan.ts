import { say } from "../../../terminal/output.ts";
import { PLUGIN } from "../plugin/identity.ts";
import { ENTRY_PATH, entryOf, type GatewayConfig } from "./config.ts";
import { BUILT_PLUGIN, type Inspection, isCurrentBuild } from "./installation.ts";
import { openclaw } from "./program.ts";

export interface Step {
  /** Shown before anything is done. */
  changes: string[];
  /** Shown while it runs. */
  doing: string;
  run(): Promise<unknown>;
}

interface ConfigChange {
  path: string;
  value: unknown;
  /** The value as it may be printed. */
  shown: string;
}

interface WantedSettings {
  baseUrl: string;
  token: string | undefined;
  /** To be added to the lists of these names. */
  shareChats: string[];
  trusted: string[];
  /** Never switches it off. */
  wake: boolean;
}

export function installSteps(installed: Inspection | undefined): Step[] {
  if (installed && isCurrentBuild(installed)) return [];
  if (installed?.plugin?.origin === "config") {
    say(
      `plugins.load.paths loads another build from ${installed.plugin.rootDir}; copy ${BUILT_PLUGIN} over it to upgrade`,
    );
    return [];
  }
  const change = `${installed ? "replace the plugin with" : "install the plugin from"} ${BUILT_PLUGIN}`;
  const run = () => openclaw(["plugins", "install", BUILT_PLUGIN, "--force", "--accept-capabilities"]);
  return [{ changes: [change], doing: "Installing the plugin", run }];
}

export function configSteps(config: GatewayConfig, wanted: WantedSettings): Step[] {
  const needed = configChanges(config, wanted);
  if (needed.length === 0) return [];
  const changes = needed.map(({ path, shown }) => `set ${path} to ${shown}`);
  return [{ changes, doing: "Configuring it", run: () => openclaw(["config", "patch", "--stdin"], asPatch(needed)) }];
}

/** What must be set for the hook to run and reach the service. Everything else is left as it is. */
function configChanges(gateway: GatewayConfig, wanted: WantedSettings): ConfigChange[] {
  const { baseUrl, token } = wanted;
  const { enabled, hooks, config } = entryOf(gateway);
  const { allow = [] } = gateway.plugins ?? {};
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
  if (wanted.wake && !config?.wake) set(`${ENTRY_PATH}.config.wake`, true);
  for (const list of ["shareChats", "trusted"] as const) {
    const held = config?.[list] ?? [];
    const added = wanted[list].filter((id) => !held.includes(id));
    if (added.length > 0) set(`${ENTRY_PATH}.config.${list}`, [...held, ...added]);
  }
  return changes;
}

/** The input of `openclaw config patch`, which merges objects. */
function asPatch(changes: ConfigChange[]): string {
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
