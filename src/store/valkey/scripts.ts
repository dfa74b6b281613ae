import { readFileSync } from "node:fs";

/** Each script is these, in this order, then what else it needs, and then its own file. */
const SHARED = ["state", "ring", "pins", "registry", "history", "chores", "run"];

/** A store that is out of memory refuses the scripts that add data before they start, and still runs the others. */
const SCRIPTS = {
  append: { addsData: true },
  associate: { addsData: true },
  "delete-channel": {},
  "describe-agents": {},
  dissociate: {},
  "forget-session": { needs: ["sessions"] },
  "get-sessions": { needs: ["sessions"] },
  "list-agents": {},
  "list-channels": {},
  "list-history": {},
  peek: { needs: ["merge"] },
  read: { needs: ["merge"] },
  "save-session": { addsData: true, needs: ["sessions"] },
  sweep: {},
  usage: {},
  view: { needs: ["merge", "sessions"] },
};

export type ScriptName = keyof typeof SCRIPTS;

export function loadScripts(): [string, string][] {
  const source = (name: string) => readFileSync(new URL(`./lua/${name}.lua`, import.meta.url), "utf8");
  return Object.entries<{ addsData?: boolean; needs?: string[] }>(SCRIPTS).map(([name, { addsData, needs = [] }]) => {
    const parts = [...SHARED, ...needs].map((part) => source(`shared/${part}`));
    return [name, [`#!lua${addsData ? "" : " flags=allow-oom"}`, ...parts, source(name)].join("\n")];
  });
}
