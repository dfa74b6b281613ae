import type { Command } from "commander";
import { readPlan } from "../hosts/background/saved-plan.ts";
import { teamLinks } from "../hosts/coding/folder/link.ts";

/** A command that is given no address goes to this repository's team, or else to the service of `ccw start`. */
export function useKnownUrl(command: Command): void {
  if (command.getOptionValueSource("url") !== "default") return;
  const url = teamLinks(process.cwd())[0]?.url ?? readPlan()?.url;
  if (url) command.setOptionValueWithSource("url", url, "default");
}
