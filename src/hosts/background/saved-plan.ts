// Hooks and the plugin read this too, so it loads little.
import { readState, statePath } from "../state-files.ts";

/** All that is needed to start the service again. */
export interface Plan {
  version: 1;
  /** Tells this start from a later one. */
  id: string;
  url: string;
  node: string;
  args: string[];
  env: Record<string, string>;
  /** The variables that held secrets and were not saved. Without them the service would be another, perhaps an open one. */
  unsaved: string[];
}

export const serviceFile = (kind: "json" | "log" | "pid" | "starting") => statePath(`service.${kind}`);

export function readPlan(): Plan | undefined {
  const plan = readState<Plan>(serviceFile("json"));
  return plan?.version === 1 ? plan : undefined;
}

export function runsAt(plan: Plan | undefined, url: string): boolean {
  if (!plan || !URL.canParse(url)) return false;
  return new URL(url).href.replace("//localhost", "//127.0.0.1") === new URL(plan.url).href;
}
