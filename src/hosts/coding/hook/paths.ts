import { existsSync, statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { LIMITS } from "../../../protocol/limits.ts";
import type { ToolCall } from "../adapters/host.ts";
import { realPath, worktreeOf } from "../folder/worktree.ts";
import type { HookCall } from "./call.ts";
import type { Conversation } from "./conversation.ts";

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const COMMAND_WORDS = 50;

/** Adds the files of the repository that the event's tool calls read or changed to those that the next turn reports. */
export function notePaths(state: Conversation, { host, input, folder }: HookCall): void {
  const calls = (input.tool_calls ?? [input]).filter((call) => call.tool_input && !call.tool_response?.error);
  const repository = calls.length > 0 && worktreeOf(folder)?.commonDir;
  if (!repository) return;
  for (const call of calls) {
    const paths = pathsOf(call, input.cwd ?? folder).flatMap((path) => inRepository(path, repository));
    const add = (earlier: string[] = []) => [...new Set([...earlier, ...paths])].slice(-LIMITS.filesPerAgent);
    state.paths = add(state.paths);
    if (host.changingTools.includes(call.tool_name ?? "")) state.changed = add(state.changed);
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

function inRepository(path: string, commonDir: string): string[] {
  const worktree = path.length <= LIMITS.pathChars ? worktreeOf(path) : undefined;
  const inside = worktree?.commonDir === commonDir && relative(worktree.root, realPath(path));
  return inside ? [inside.replaceAll(sep, "/")] : [];
}
