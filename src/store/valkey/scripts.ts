import { readFileSync } from "node:fs";

/** Each script is these, in this order, and then its own file. */
const SHARED = ["state", "ring", "registry", "chores", "run"];

/** A store that is out of memory refuses the scripts that add data before they start, and still runs the others. */
const ADDS_DATA = {
  append: true,
  associate: true,
  "delete-channel": false,
  "describe-agents": false,
  dissociate: false,
  "list-agents": false,
  "list-channels": false,
  read: false,
  sweep: false,
  usage: false,
};

export type ScriptName = keyof typeof ADDS_DATA;

export function loadScripts(): [ScriptName, string][] {
  const source = (name: string) => readFileSync(new URL(`./lua/${name}.lua`, import.meta.url), "utf8");
  const shared = SHARED.map((name) => source(`shared/${name}`)).join("\n");
  return Object.entries(ADDS_DATA).map(([name, addsData]) => [
    name as ScriptName,
    `#!lua${addsData ? "" : " flags=allow-oom"}\n${shared}\n${source(name)}`,
  ]);
}
