import { onTestFinished } from "vitest";
import { openDataFolder } from "../../src/store/sqlite/data-folder.ts";
import type { WindowOptions } from "../../src/window/options.ts";
import { scratchFolder } from "../support/processes.ts";

export function openFolder(path: string, options: WindowOptions) {
  return openDataFolder(path, options, { info() {}, warn() {} });
}

/** An empty folder that goes when the current test ends. */
export function newFolder(): string {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  return folder.path;
}
