import type { ChannelClient } from "../../../client/client.ts";
import type { HostConfig, HostLogger, Runtime } from "./host.ts";
import type { GatewayMemory } from "./memory.ts";
import type { PluginSettings } from "./settings.ts";

/** What one registration of the plugin works with. */
export interface Plugin {
  settings: PluginSettings;
  client: ChannelClient;
  logger: HostLogger;
  memory: GatewayMemory;
  runtime: Runtime;
  /** As it is now: OpenClaw registers the plugin anew only when the plugin's own settings change. */
  hostConfig(): HostConfig;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
