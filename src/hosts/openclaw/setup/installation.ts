import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { HookPolicy } from "../plugin/host.ts";
import { PLUGIN } from "../plugin/manifest.ts";
import { openclawJson } from "./program.ts";

export const BUILT_PLUGIN = fileURLToPath(new URL("../../../openclaw-plugin", import.meta.url));
export const ENTRY_PATH = `plugins.entries.${PLUGIN.id}`;

export interface PluginEntry {
  enabled?: boolean;
  hooks?: HookPolicy;
  /** OpenClaw hides the token's value. */
  config?: { baseUrl?: string; token?: string };
}

/** The `plugins` section of OpenClaw's configuration. */
export interface PluginsConfig {
  enabled?: boolean;
  allow?: string[];
  deny?: string[];
  entries?: Record<string, PluginEntry | undefined>;
}

export interface Inspection {
  plugin?: { rootDir?: string; origin?: string; status?: string; error?: string };
  typedHooks?: { name: string }[];
  diagnostics?: { message: string }[];
}

export async function readPluginsConfig(): Promise<PluginsConfig> {
  return (await openclawJson<PluginsConfig>(["config", "get", "plugins"], /\bunset\b|path not found/i)) ?? {};
}

/** Loads the plugin as a gateway would. Gives undefined if it is not installed. */
export function inspectPlugin(): Promise<Inspection | undefined> {
  return openclawJson<Inspection>(["plugins", "inspect", PLUGIN.id, "--runtime"], /plugin not found/i);
}

/** A plugin whose hook is blocked still has the status "loaded". Gives undefined if the hook is registered. */
export function whyNoHook({ plugin, typedHooks = [], diagnostics = [] }: Inspection): string | undefined {
  if (typedHooks.some(({ name }) => name === "before_prompt_build")) return undefined;
  return plugin?.error ?? diagnostics[0]?.message ?? `its status is ${plugin?.status}`;
}

/** Compares files, since builds of one version can differ. */
export function isCurrentBuild({ plugin }: Inspection): boolean {
  return ["index.js", "openclaw.plugin.json"].every((name) => {
    const installed = join(plugin?.rootDir ?? "", name);
    return existsSync(installed) && readFileSync(installed).equals(readFileSync(join(BUILT_PLUGIN, name)));
  });
}

/** A ban is somebody's decision, and lifting it can start other plugins too, so that is left to the operator. */
export function banOn({ enabled, deny }: PluginsConfig): { cause: string; fix: string } | undefined {
  if (enabled === false) return { cause: "plugins.enabled is false", fix: "openclaw config set plugins.enabled true" };
  if (!deny?.includes(PLUGIN.id)) return undefined;
  return { cause: `plugins.deny lists ${PLUGIN.id}`, fix: "take it out of plugins.deny in OpenClaw's configuration" };
}
