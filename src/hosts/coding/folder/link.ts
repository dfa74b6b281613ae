import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { DEFAULT_URL } from "../../../terminal/environment.ts";
import { shellWord } from "../../../terminal/output.ts";
import { readPlan } from "../../background/saved-plan.ts";
import { textOf } from "../../state-files.ts";
import type { Host } from "../adapters/host.ts";
import { HOSTS } from "../adapters/hosts.ts";
import { agentName, readTeams, type Team } from "./teams.ts";
import { realPath, worktreeOf } from "./worktree.ts";

/** Who a host is in one folder, and where its service is. */
export interface Link {
  agentId: string;
  url: string;
  team?: Team;
}

/** The options that set-up writes into the commands of `ccw hook` and `ccw mcp`. */
export interface LinkOptions {
  /** Only a repository's team counts, so that no variable can connect another folder. */
  team?: boolean;
  agent?: string;
  url?: string;
  /** The folder that `agent` was set up in. */
  folder?: string;
}

/** Undefined where the folder is not connected. */
export function linkOf(host: Host, options: LinkOptions, folder: string): Link | undefined {
  const chosen = (host.passesAgent && process.env.CCW_AGENT?.trim()) || undefined;
  const worktree = options.agent ? undefined : worktreeOf(folder);
  const team = worktree && readTeams(worktree.commonDir).get(host.name);
  if (team) return { agentId: chosen ?? agentName(host.name, worktree, team), url: team.url, team };
  if (options.team) return undefined;
  const isForeign = isOfAnotherWorktree(host, options, folder) || isCopied(host, options, folder);
  const agentId = chosen ?? (isForeign ? undefined : options.agent);
  return agentId ? { agentId, url: options.url ?? (process.env.CCW_URL || readPlan()?.url || DEFAULT_URL) } : undefined;
}

/** The folder's agents, one for each host that is in its repository's team. */
export function teamLinks(folder: string): Link[] {
  return HOSTS.flatMap((host) => linkOf(host, { team: true }, folder) ?? []);
}

/** A copy or a clone has the entries of a folder that is still there. A folder that was moved stays connected. */
function isCopied(host: Host, { folder: setUpIn }: LinkOptions, folder: string): boolean {
  if (!setUpIn || !existsSync(setUpIn) || (realPath(folder) + sep).startsWith(realPath(setUpIn) + sep)) return false;
  const roots = [folder, worktreeOf(folder)?.root ?? folder];
  return roots.some((root) => textOf(join(root, host.projectSettings.hooks)).includes("--folder"));
}

/** A folder's entries reach other worktrees: by a commit, or because Claude Code also loads the main checkout's. */
function isOfAnotherWorktree(host: Host, { agent, folder: setUpIn }: LinkOptions, folder: string): boolean {
  const here = worktreeOf(folder);
  if (!here || !agent) return false;
  const there = setUpIn ? worktreeOf(setUpIn) : undefined;
  if (there?.commonDir === here.commonDir) return there.gitDir !== here.gitDir;
  if (here.gitDir === here.commonDir) return false;
  // Joining a team removes the entries of its worktrees, so this one came later, with an old commit.
  if (readTeams(here.commonDir).has(host.name)) return true;
  // The entry names no folder of this repository, so it is the main checkout's if it also stands there.
  const mark = JSON.stringify(` hook ${host.name} --agent ${shellWord(agent)} `).slice(1, -1);
  return ["", relative(here.root, realPath(folder))].some((subfolder) =>
    textOf(join(dirname(here.commonDir), subfolder, host.projectSettings.hooks)).includes(mark),
  );
}
