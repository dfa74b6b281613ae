import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PLUGIN } from "../plugin/identity.ts";
import { openclawJson } from "./program.ts";

export const BUILT_PLUGIN = fileURLToPath(new URL("../../../../dist/openclaw-plugin", import.meta.url));

export interface Inspection {
  plugin?: { rootDir?: string; origin?: string; status?: string; error?: string };
  typedHooks?: { name: string }[];
  tools?: { names: string[] }[];
  diagnostics?: { message: string }[];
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
