// OpenClaw's configuration, as its command line shows it.
import type { HookPolicy, HostConfig } from "../plugin/host.ts";
import { PLUGIN } from "../plugin/identity.ts";
import { type PluginSettings, readPluginSettings } from "../plugin/settings.ts";
import { openclawJson } from "./program.ts";

export const ENTRY_PATH = `plugins.entries.${PLUGIN.id}`;

export interface PluginEntry {
  enabled?: boolean;
  hooks?: HookPolicy;
  /** OpenClaw hides the token's value. */
  config?: Partial<PluginSettings>;
}

interface PluginsConfig {
  enabled?: boolean;
  allow?: string[];
  deny?: string[];
  entries?: Record<string, PluginEntry | undefined>;
}

export interface GatewayConfig extends HostConfig {
  plugins?: PluginsConfig;
}

/** OpenClaw shows one section at a time, and takes seconds for each. */
export async function readConfig(): Promise<GatewayConfig> {
  const sections = ["plugins", "agents", "tools", "session", "bindings", "commands", "channels"];
  const read = async (name: string) => [name, await openclawJson(["config", "get", name], /\bunset\b|path not found/i)];
  return Object.fromEntries(await Promise.all(sections.map(read)));
}

export function entryOf({ plugins }: GatewayConfig): PluginEntry {
  return plugins?.entries?.[PLUGIN.id] ?? {};
}

/** With the defaults filled in. OpenClaw has already refused any bad value. */
export function settingsOf(config: GatewayConfig): PluginSettings {
  return readPluginSettings(entryOf(config).config ?? {}, () => {});
}

/** A ban is somebody's decision, and lifting it can start other plugins too, so that is left to the operator. */
export function banOn({ plugins: { enabled, deny } = {} }: GatewayConfig): { cause: string; fix: string } | undefined {
  if (enabled === false) return { cause: "plugins.enabled is false", fix: "openclaw config set plugins.enabled true" };
  if (!deny?.includes(PLUGIN.id)) return undefined;
  return { cause: `plugins.deny lists ${PLUGIN.id}`, fix: "take it out of plugins.deny in OpenClaw's configuration" };
}
