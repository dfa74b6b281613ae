import { resolve } from "node:path";
import envPaths from "env-paths";
import type { Logger } from "pino";
import type { Settings } from "../config/settings.ts";
import { SettingError } from "../config/values.ts";
import { FolderError } from "../store/sqlite/folder-error.ts";
import { NO_STORE } from "../store/unshared.ts";
import type { WindowOptions } from "../window/options.ts";
import { Windows } from "../window/windows.ts";

/** Puts the engine over the store that the settings name. Each store's library is loaded only if it is used. */
export async function openWindows(settings: Settings, logger: Logger, options: WindowOptions): Promise<Windows> {
  if (settings.store !== "memory") {
    const { ValkeyStore } = await import("../store/valkey/valkey-store.ts");
    return new Windows(await ValkeyStore.open(settings.store, logger), options);
  }
  const folder = dataFolderOf(settings);
  if (folder === undefined) return new Windows(NO_STORE, options);
  const { openDataFolder } = await import("../store/sqlite/data-folder.ts");
  return openDataFolder(folder, options, logger).catch((error) => {
    throw error instanceof FolderError ? new SettingError(`CCW_DATA_DIR ${folder} ${error.message}`) : error;
  });
}

export function sayWhatIsKept(settings: Settings, logger: Logger): void {
  if (settings.store !== "memory") return;
  const folder = dataFolderOf(settings);
  if (folder === undefined) logger.warn("CCW_DATA_DIR is off, so a restart forgets all messages and associations");
  else logger.info({ folder }, "keeping data");
}

function dataFolderOf({ dataDir = envPaths("ccw", { suffix: "" }).data }: Settings): string | undefined {
  return dataDir === "off" ? undefined : resolve(dataDir);
}
