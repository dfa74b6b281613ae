import { readFileSync } from "node:fs";

// A script is some of the files in lua/shared, and then its own. Lua builds each function anew for every call,
// so those of a turn take only what they use.
const PLAIN = ["keys", "run-plain"];
const RING = ["keys", "state", "ring", "pins", "run"];
const ALL = [...RING, "agent", "registry", "history", "chores"];

/** A store that is out of memory refuses the scripts that add data before they start, and still runs the others. */
const SCRIPTS = {
  append: { addsData: true, after: RING },
  associate: { addsData: true, after: ALL },
  "delete-channel": { after: ALL },
  "describe-agents": { after: ALL },
  dissociate: { after: ALL },
  "forget-session": { after: [...PLAIN, "history", "sessions"] },
  "get-sessions": { after: [...PLAIN, "sessions"] },
  "list-agents": { after: ALL },
  "list-channels": { after: ALL },
  "list-history": { after: ALL },
  peek: { after: [...RING, "rest", "merge"] },
  read: { after: [...RING, "agent", "rest", "merge"] },
  "save-session": { addsData: true, after: [...PLAIN, "history", "sessions", "saving"] },
  "save-turn": { addsData: true, after: [...RING, "history", "sessions", "saving"] },
  sweep: { after: ALL },
  usage: { after: RING },
  view: { after: [...RING, "agent", "rest", "merge", "sessions"] },
};

export type ScriptName = keyof typeof SCRIPTS;

export function loadScripts(): [string, string][] {
  const source = (name: string) => readFileSync(new URL(`./lua/${name}.lua`, import.meta.url), "utf8");
  return Object.entries<{ addsData?: boolean; after: string[] }>(SCRIPTS).map(([name, { addsData, after }]) => {
    const parts = after.map((part) => source(`shared/${part}`));
    return [name, [`#!lua${addsData ? "" : " flags=allow-oom"}`, ...parts, source(name)].join("\n")];
  });
}
