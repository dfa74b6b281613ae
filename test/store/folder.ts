import { onTestFinished } from "vitest";
import { MemoryStore } from "../../src/store/memory/memory-store.ts";
import type { StoreOptions } from "../../src/window/store.ts";
import { scratchFolder } from "../support/processes.ts";

export function openFolder(path: string, options: StoreOptions) {
  return MemoryStore.inFolder(path, options, { info() {}, warn() {} });
}

/** An empty folder that goes when the current test ends. */
export function newFolder(): string {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  return folder.path;
}
