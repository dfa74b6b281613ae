import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { textOf } from "../../state-files.ts";

export interface Worktree {
  root: string;
  /** Git's folder for this worktree alone. */
  gitDir: string;
  /** Git's folder for the whole repository. */
  commonDir: string;
}

/**
 * The worktree that holds `path`, which need not exist. Git is not asked: it also follows variables, and takes any folder
 * with a HEAD and a config for a repository, and a clone can bring those. It can never bring an entry named `.git`.
 */
export function worktreeOf(path: string): Worktree | undefined {
  for (let root = realPath(path); ; root = dirname(root)) {
    const worktree = worktreeAt(root);
    if (worktree || root === dirname(root)) return worktree;
  }
}

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
  const full = resolve(path);
  if (existsSync(full)) return realpathSync.native(full);
  return full === dirname(full) ? full : join(realPath(dirname(full)), full.slice(dirname(full).length));
}

function worktreeAt(root: string): Worktree | undefined {
  const entry = join(root, ".git");
  if (!existsSync(entry)) return undefined;
  const stats = statSync(entry);
  // As for git, another user's repository does not count, such as one in /tmp.
  if (process.getuid && stats.uid !== process.getuid()) return undefined;
  if (stats.isDirectory()) return { root, gitDir: entry, commonDir: entry };
  const gitDir = realPath(resolve(root, textOf(entry).replace("gitdir:", "").trim()));
  const common = textOf(join(gitDir, "commondir")).trim();
  // A submodule is a subfolder like any other.
  if (!common && gitDir.includes(`${sep}modules${sep}`)) return undefined;
  return { root, gitDir, commonDir: resolve(gitDir, common) };
}
