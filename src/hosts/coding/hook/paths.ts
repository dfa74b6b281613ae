import { existsSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { LIMITS } from "../../../protocol/limits.ts";
import type { ToolCall } from "../adapters/host.ts";
import { realPath, worktreeOf } from "../folder/worktree.ts";
import type { HookCall } from "./call.ts";
import type { Conversation } from "./conversation.ts";

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const COMMAND_WORDS = 50;

/** Adds the project's files that the event's tool calls read or changed to those that the next turn reports. */
export function notePaths(state: Conversation, { host, input, folder }: HookCall): void {
  for (const call of (input.tool_calls ?? [input]).filter(({ tool_input }) => tool_input)) {
    const repository = worktreeOf(folder)?.commonDir;
    const paths = pathsOf(call, input.cwd ?? folder).flatMap((path) => inProject(path, repository, folder));
    const add = (earlier: string[] = []) => [...new Set([...earlier, ...paths])].slice(-LIMITS.filesPerAgent);
    state.paths = add(state.paths);
    // Without a repository, a teammate's file of the same name is another file.
    const isChange = repository && host.changingTools.includes(call.tool_name ?? "") && !host.hasFailed?.(call);
    if (isChange) state.changed = add(state.changed);
  }
}

function pathsOf({ tool_name, tool_input }: ToolCall, cwd: string): string[] {
  const { file_path, filePath, notebook_path, command, patchText } = tool_input ?? {};
  const named = file_path ?? filePath ?? notebook_path;
  if (typeof named === "string") return [resolve(cwd, named)];
  const text = String(patchText ?? command ?? "");
  if (tool_name === "apply_patch") return [...text.matchAll(PATCHED_FILE)].map(([, path = ""]) => resolve(cwd, path));
  // Codex reads files only through its shell.
  const words = text.split(/[\s"';|&<>()]+/, COMMAND_WORDS).map((word) => resolve(cwd, word));
  return words.filter((path) => existsSync(path) && statSync(path).isFile());
}

/** The path from the root of its worktree, or from the folder where that is in no repository. None if it lies outside. */
function inProject(path: string, commonDir: string | undefined, folder: string): string[] {
  if (path.length > LIMITS.pathChars) return [];
  const [worktree, real] = [worktreeOf(path), realPath(path)];
  const root = (worktree?.root ?? realPath(folder)) + sep;
  const isInside = worktree?.commonDir === commonDir && real.startsWith(root);
  return isInside ? [real.slice(root.length).replaceAll(sep, "/")] : [];
}
