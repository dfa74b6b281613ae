// Where our entries may lie, and which repositories rely on those in the user's own settings.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { digest } from "../../../turn/digest.ts";
import { statePath, textOf } from "../../state-files.ts";
import { type Host, SERVER, type SettingsPaths } from "../adapters/host.ts";
import { readTeams } from "../folder/teams.ts";
import { realPath, type Worktree } from "../folder/worktree.ts";

/** The settings of these folders that may hold our entries. Others are not parsed, so a fault in them stops nothing. */
export function folderSettings(host: Host, folders: string[]): SettingsPaths[] {
  const { hooks, mcp } = host.projectSettings;
  // In the home folder, a project's settings can be the user's own.
  const isUsers = (path: string) => realPath(path) === realPath(host.userSettings().hooks);
  // Without its NULs, UTF-16 reads the same.
  const mayBeOurs = (path: string) =>
    [SERVER, `hook ${host.name}`, `"${host.name}"`].some((mark) => textOf(path).replaceAll("\0", "").includes(mark));
  return [...new Set(folders)]
    .map((folder) => ({ hooks: join(folder, hooks), mcp: join(folder, mcp) }))
    .filter((paths) => !isUsers(paths.hooks) && Object.values(paths).some(mayBeOurs));
}

/** The root of each worktree of the repository. */
export function rootsOf({ root, commonDir }: Worktree): string[] {
  const linked = pathsIn(join(commonDir, "worktrees")).flatMap((gitDir) => {
    const entry = textOf(join(gitDir, "gitdir")).trim();
    return entry ? resolve(gitDir, entry) : [];
  });
  // A bare repository has no main checkout.
  const entries = [commonDir, ...linked].filter((entry) => basename(entry) === ".git");
  return [...new Set([root, ...entries.map((entry) => dirname(entry))])];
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
