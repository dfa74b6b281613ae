// A repository's teams lie in its own git config, which all its worktrees share and which is never committed.
import { basename, join } from "node:path";
import { textOf } from "../../state-files.ts";
import type { Worktree } from "./worktree.ts";

export interface Team {
  channel: string;
  url: string;
  wake: boolean;
  /** Stands for this machine in agents' names, since two machines may have a repository at the same path. */
  machine: string;
}

const NAME_CHARS = 40;
const GIT_MS = 2000;

/** By the host's name. */
export function readTeams(commonDir: string): Map<string, Team> {
  const teams = new Map<string, Team>();
  // Most repositories are in no team, and are spared the start of git.
  if (!/^[ \t]*\[ccw "/im.test(textOf(join(commonDir, "config")))) return teams;
  const entries = gitConfig(commonDir, "--null", "--list").split("\0");
  const values = new Map(entries.map((entry) => entry.split(/\n(.*)/s, 2) as [string, string]));
  for (const [key, channel] of values) {
    const hostName = /^ccw\.(.+)\.channel$/.exec(key)?.[1];
    const [url, wake, machine = ""] = ["url", "wake", "machine"].map((name) => values.get(`ccw.${hostName}.${name}`));
    if (hostName && channel && url) teams.set(hostName, { channel, url, wake: wake === "true", machine });
  }
  return teams;
}

export function saveTeam(commonDir: string, hostName: string, team: Team | undefined): void {
  if (!team) gitConfig(commonDir, "--remove-section", `ccw.${hostName}`);
  for (const [name, value] of Object.entries(team ?? {})) {
    gitConfig(commonDir, "--replace-all", "--", `ccw.${hostName}.${name}`, String(value));
  }
}

/** Such as `codex-shop-3f9a1c`. The ending tells apart worktrees, and repositories, whose folders have the same name. */
export function agentName(hostName: string, { root, gitDir }: Worktree, { machine }: Team): string {
  const words =
    basename(root)
      .normalize("NFC")
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const folder = [...words.join("-").toLowerCase()].slice(0, NAME_CHARS).join("");
  const ending = process.getBuiltinModule("node:crypto").hash("sha256", `${machine} ${gitDir}`).slice(0, 6);
  return [hostName, folder, ending].filter(Boolean).join("-");
}

function gitConfig(commonDir: string, ...args: string[]): string {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const path = join(commonDir, "config");
  // Windows looks for a program in the current folder first, which must not be the clone.
  const options = { cwd: commonDir, encoding: "utf8", timeout: GIT_MS, windowsHide: true } as const;
  const { status, stdout, stderr, error } = spawnSync("git", ["config", "--file", path, ...args], options);
  if (status === 0) return stdout;
  // As a system's error, so that a command shows it as one line.
  throw Object.assign(new Error(`git cannot use ${path}: ${error?.message ?? stderr.trim()}`), { syscall: "spawn" });
}
