import { claudeCode } from "./claude-code.ts";
import { gemini } from "./gemini.ts";
import type { Host } from "./host.ts";

export const HOSTS: ReadonlyMap<string, Host> = new Map([
  ["claude-code", claudeCode],
  ["gemini", gemini],
]);

/** Each is well short of the next. A host ignores a hook that it had to stop, and that text must never be confirmed. */
export const HOOK_MS = { service: 2500, process: 4000, host: 10_000 } as const;
