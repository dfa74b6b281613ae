// What set-up would change, for one folder or for a repository. Every file is read and edited before any is written.
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { EXIT, Failure } from "../../../terminal/failure.ts";
import { digest } from "../../../turn/digest.ts";
import { CCW } from "../../program-path.ts";
import type { Commands, Host } from "../adapters/host.ts";
import { type Link, linkOf } from "../folder/link.ts";
import { agentName, readTeams, saveTeam, type Team } from "../folder/teams.ts";
import { realPath, worktreeOf } from "../folder/worktree.ts";
import { forgetJoining } from "../hook/membership.ts";
import { optionIn } from "./command-line.ts";
import { type Change, openEntries } from "./entries.ts";
import { folderSettings, noteRepository, otherRepositoriesOf, rootsOf } from "./places.ts";

export interface SetupPlan {
  changes: Change[];
  /** What changes in the repository's git config. */
  teamChange?: { path: string; line: string };
  /** Run after the files are saved. */
  finish?(): void;
  /** Undefined after a removal. */
  link?: Link;
  result: string;
}

/** Gives the address to use, where the entries so far have `current`. */
export type ChooseUrl = (current: string | undefined) => string;

export function planFolder(host: Host, agentId: string | undefined, chooseUrl: ChooseUrl): SetupPlan {
  const folder = realPath(".");
  if (agentId && isInTeam(host)) {
    const remove = `ccw setup ${host.name} --remove`;
    throw new Failure(`${host.title} is in this repository's team, and would be briefed twice; first run: ${remove}`);
  }
  const entries = openEntries(host, host.projectSettings);
  if (entries.hooks().some(({ words }) => words.includes("--team"))) {
    throw new Failure(`this folder's settings are your own, and connect your teams; run this in a project`, EXIT.usage);
  }
  if (!agentId) return { changes: entries.set(undefined), result: `${host.title} is not connected here` };
  const url = chooseUrl(optionIn(entries.hooks()[0]?.words ?? [], "--url"));
  return {
    changes: entries.set(commandsOf(host, "--agent", agentId, "--url", url, "--folder", folder)),
    link: { agentId, url },
    result: `${host.title} is connected here as ${agentId}`,
  };
}

export function planTeam(host: Host, channel: string, wake: boolean, chooseUrl: ChooseUrl): SetupPlan {
  const worktree = worktreeOf(".");
  if (!worktree) {
    const alone = `ccw setup ${host.name} AGENT`;
    throw new Failure(`--team needs a git repository of your own; for this folder alone, run: ${alone}`, EXIT.usage);
  }
  const { commonDir } = worktree;
  const teams = readTeams(commonDir);
  const current = teams.get(host.name);
  const roots = rootsOf(worktree);
  const ofFolders = folderSettings(host, [realPath("."), ...roots]).map((paths) => openEntries(host, paths));
  const [known] = [...teams.values()];
  const ofFolder = optionIn(ofFolders.flatMap((entries) => entries.hooks())[0]?.words ?? [], "--url");
  const url = chooseUrl(current?.url ?? known?.url ?? ofFolder);
  const team: Team = { channel, url, wake, machine: current?.machine ?? digest(hostname()) };
  const agentId = agentName(host.name, worktree, team);
  const line = `${host.name} is in the team ${channel} at ${url}, and is ${wake ? "" : "not "}woken by requests`;
  const hasMoved = current && current.channel !== channel;
  const kept = hasMoved ? `. Agents that have joined ${current.channel} keep it until ccw dissociate` : "";
  const isChanged = !isDeepStrictEqual(team, current);
  return {
    changes: [
      ...openEntries(host, host.userSettings()).set(commandsOf(host, "--team")),
      // A folder's own entries would brief the session a second time.
      ...ofFolders.flatMap((entries) => entries.set(undefined)),
    ],
    teamChange: isChanged ? { path: join(commonDir, "config"), line } : undefined,
    finish() {
      if (isChanged) saveTeam(commonDir, host.name, team);
      noteRepository(commonDir);
      for (const link of roots.flatMap((root) => linkOf(host, { team: true }, root) ?? [])) forgetJoining(link);
    },
    link: { agentId, url, team },
    result: `${host.title} is in the team ${channel} in every worktree, here as ${agentId}${kept}`,
  };
}

export function planLeaving(host: Host): SetupPlan {
  const commonDir = worktreeOf(".")?.commonDir;
  const isMember = commonDir !== undefined && isInTeam(host);
  const [other] = otherRepositoriesOf(host, commonDir);
  const kept = other ? `. Its hooks stay for other repositories, such as ${dirname(other)}` : "";
  return {
    changes: other ? [] : openEntries(host, host.userSettings()).set(undefined),
    teamChange: isMember ? { path: join(commonDir, "config"), line: `${host.name} is in no team` } : undefined,
    finish: () => isMember && saveTeam(commonDir, host.name, undefined),
    result: `${host.title} is in no team here${kept}`,
  };
}

export function isInTeam(host: Host): boolean {
  return linkOf(host, { team: true }, ".") !== undefined;
}

function commandsOf(host: Host, ...options: string[]): Commands {
  const command = (name: string) => [process.execPath, CCW, name, host.name, ...options];
  return { hook: command("hook"), mcp: command("mcp") };
}
