import { readFileSync } from "node:fs";

/** Each script is one of these lists, then what else it needs, and then its own file. */
const PRELUDES = {
  full: ["keys", "state", "ring", "pins", "registry", "history", "chores", "run"],
  plain: ["keys", "run-plain"],
};

interface Script {
  addsData?: boolean;
  isPlain?: boolean;
  needs?: string[];
}

/** A store that is out of memory refuses the scripts that add data before they start, and still runs the others. */
const SCRIPTS = {
  append: { addsData: true },
  associate: { addsData: true },
  "delete-channel": {},
  "describe-agents": {},
  dissociate: {},
  "forget-session": { isPlain: true, needs: ["history", "sessions"] },
  "get-sessions": { isPlain: true, needs: ["sessions"] },
  "list-agents": {},
  "list-channels": {},
  "list-history": {},
  peek: { needs: ["merge"] },
  read: { needs: ["merge"] },
  "save-session": { addsData: true, isPlain: true, needs: ["history", "sessions", "saving"] },
  "save-turn": { addsData: true, needs: ["sessions", "saving"] },
  sweep: {},
  usage: {},
  view: { needs: ["merge", "sessions"] },
};

export type ScriptName = keyof typeof SCRIPTS;

export function loadScripts(): [string, string][] {
  const source = (name: string) => readFileSync(new URL(`./lua/${name}.lua`, import.meta.url), "utf8");
  return Object.entries<Script>(SCRIPTS).map(([name, { addsData, isPlain, needs = [] }]) => {
    const parts = [...(isPlain ? PRELUDES.plain : PRELUDES.full), ...needs].map((part) => source(`shared/${part}`));
    return [name, [`#!lua${addsData ? "" : " flags=allow-oom"}`, ...parts, source(name)].join("\n")];
  });
}
