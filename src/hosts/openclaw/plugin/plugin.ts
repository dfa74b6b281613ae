import type { ChannelClient } from "../../../client/client.ts";
import type { HostConfig, HostLogger } from "./host.ts";
import type { GatewayMemory } from "./memory.ts";
import type { PluginSettings } from "./settings.ts";

/** What one registration of the plugin works with. */
export interface Plugin {
  settings: PluginSettings;
  client: ChannelClient;
  logger: HostLogger;
  memory: GatewayMemory;
  /** As it is now: OpenClaw registers the plugin anew only when the plugin's own settings change. */
  hostConfig(): HostConfig;
  /** Logs each setting that lets groups into a briefed session, once. */
  reportExposures(config: HostConfig): void;
  /** The session that OpenClaw has on record as having started this one. */
  recordedParentOf(sessionKey: string): string | undefined;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
