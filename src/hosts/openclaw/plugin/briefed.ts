// Who has had a briefing, and so is told of an outage. An empty file each, since a reboot is the commonest outage.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../../../turn/digest.ts";
import type { Access } from "./access.ts";
import { PLUGIN } from "./identity.ts";
import { type Plugin, reasonOf } from "./plugin.ts";

export function wasBriefed(plugin: Plugin, access: Access): boolean {
  const mark = markOf(plugin, access);
  return plugin.memory.briefed.get(mark.name) ?? (mark.path !== undefined && existsSync(mark.path));
}

export function noteBriefed(plugin: Plugin, access: Access, hasChannels: boolean): void {
  const { memory, logger } = plugin;
  const { name, path } = markOf(plugin, access);
  const hadChannels = wasBriefed(plugin, access);
  memory.briefed.set(name, hasChannels);
  if (hadChannels === hasChannels) return;
  if (!hasChannels && !access.channelIds) logger.warn(`${access.agentId} no longer has channels; associate it again`);
  if (!path) return;
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (hasChannels) writeFileSync(path, "");
    else rmSync(path, { force: true });
  } catch (error) {
    logger.warn(`after a restart, ${access.agentId} may not be told of an outage: ${reasonOf(error)}`);
  }
}

/** A shared chat has a mark of its own, or it would learn that the agent has other channels. */
function markOf({ client, runtime }: Plugin, { agentId, channelIds = [] }: Access) {
  const name = digest(client.baseUrl, agentId, ...channelIds);
  const folder = runtime.state?.resolveStateDir?.();
  return { name, path: folder && join(folder, PLUGIN.id, "briefed", name) };
}
