// Where our entries may lie, and which repositories rely on those in the user's own settings.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { digest } from "../../../turn/digest.ts";
import { statePath, textOf } from "../../state-files.ts";
import type { Host, SettingsPaths } from "../adapters/host.ts";
import { readTeams } from "../folder/teams.ts";
import type { Worktree } from "../folder/worktree.ts";

export function projectPaths({ projectSettings: { hooks, mcp } }: Host, folder: string): SettingsPaths {
  return { hooks: join(folder, hooks), mcp: join(folder, mcp) };
}

/** The root of each worktree of the repository. */
export function rootsOf({ root, commonDir }: Worktree): string[] {
  const linked = pathsIn(join(commonDir, "worktrees")).flatMap((gitDir) => {
    const entry = textOf(join(gitDir, "gitdir")).trim();
    return entry ? resolve(gitDir, entry) : [];
  });
  return [...new Set([root, ...[commonDir, ...linked].map((entry) => dirname(entry))])];
}

export function noteRepository(commonDir: string): void {
  mkdirSync(statePath("repositories"), { recursive: true, mode: 0o700 });
  writeFileSync(statePath("repositories", digest(commonDir)), commonDir);
}

export function otherRepositoriesOf(host: Host, commonDir: string | undefined): string[] {
  const known = pathsIn(statePath("repositories")).map(textOf);
  return known.filter((other) => other !== commonDir && readTeams(other).has(host.name));
}

function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}
