import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { Failure } from "../../terminal/failure.ts";
import { type Finding, fault, ok, warning } from "../../terminal/finding.ts";
import { shellWord } from "../../terminal/output.ts";
import { CCW } from "../program-path.ts";
import { HOOK_MS, type Host, type SettingsPaths } from "./adapters/host.ts";
import { HOSTS } from "./adapters/hosts.ts";
import { type Link, linkOf } from "./folder/link.ts";
import { realPath, worktreeOf } from "./folder/worktree.ts";
import { optionIn } from "./setup/command-line.ts";
import { openEntries } from "./setup/entries.ts";
import { folderSettings } from "./setup/places.ts";

/** One file's hooks that take effect in the folder. */
interface ActiveHooks {
  paths: SettingsPaths;
  words: string[];
  link: Link;
  isDoubled: boolean;
}

/** Says nothing of a host that is not connected in the folder. */
export async function* checkCodingHosts(folder = process.cwd()): AsyncGenerator<Finding> {
  for (const host of HOSTS) {
    try {
      yield* checkHost(host, realPath(folder));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      yield warning("hooks", error.message.replace("nothing was changed;", `to check ${host.title},`));
    }
  }
}

function* checkHost(host: Host, folder: string): Generator<Finding> {
  const active = activeHooks(host, folder);
  const link = linkOf(host, { team: true }, folder) ?? active[0]?.link;
  if (!link) return;
  const { agentId, url, team } = link;
  const role = team ? ` in the team ${team.channel}, ${team.wake ? "" : "not "}woken by requests,` : "";
  yield ok("folder", `${host.title} is ${agentId} here,${role} at ${url}`);

  const target = team ? ["--team", team.channel, ...(team.wake ? ["--wake"] : [])] : [agentId];
  const fix = ["ccw", "setup", host.name, ...target].map(shellWord).join(" ");
  if (active.length === 0) yield fault("hooks", `${host.userSettings().hooks} has no hook of ours`, fix);
  if (active.length > 1 || active[0]?.isDoubled) {
    const files = active.map(({ paths }) => paths.hooks).join(" and ");
    yield fault("hooks", `${host.title} runs the hook twice, from ${files}`, fix);
  } else if (team) {
    // An old branch can bring such an entry back, and its MCP server then takes the place of the team's.
    const [left] = folderSettings(host, [folder, worktreeOf(folder)?.root ?? folder]).flatMap((paths) =>
      openEntries(host, paths).set(undefined),
    );
    if (left) yield fault("hooks", `${left.file.path} has an entry of another agent than the team's`, fix);
  }
  for (const hooks of active) yield checkCommand(host, hooks, folder, fix);
}

function activeHooks(host: Host, folder: string): ActiveHooks[] {
  const worktree = worktreeOf(folder);
  // Claude Code also loads the main checkout's settings in a worktree.
  const main = host.name === "claude-code" && worktree ? dirname(worktree.commonDir) : folder;
  return [host.userSettings(), ...folderSettings(host, [folder, worktree?.root ?? folder, main])].flatMap((paths) => {
    const hooks = openEntries(host, paths)
      .hooks()
      .filter(({ words }) => !words.includes("--wait"));
    const words = hooks[0]?.words ?? [];
    const [agent, url, setUpIn] = ["--agent", "--url", "--folder"].map((option) => optionIn(words, option));
    const link = hooks[0] && linkOf(host, { team: words.includes("--team"), agent, url, folder: setUpIn }, folder);
    const isDoubled = new Set(hooks.map(({ event }) => event)).size < hooks.length;
    return link ? { paths, words, link, isDoubled } : [];
  });
}

function checkCommand(host: Host, { paths, words }: ActiveHooks, folder: string, fix: string): Finding {
  const [node = "", script = "", ...args] = words;
  const subject = `the hook in ${paths.hooks}`;
  if (script === "hook") return warning("hooks", `${subject} was written by hand, and was not run`, fix);
  const missing = [node, script].find((path) => isAbsolute(path) && !existsSync(path));
  if (missing) return fault("hooks", `${subject} cannot start, because ${missing} is gone`, fix);
  // A project's file may have come with a clone, and must not choose what is run here.
  const isOurs =
    isAbsolute(node) && realPath(node) === realPath(process.execPath) && realPath(script) === realPath(CCW);
  if (!isOurs && paths.hooks !== host.userSettings().hooks) {
    return warning("hooks", `${subject} names another Node or ccw than this one, and was not run`, fix);
  }

  // For an event that it does not know, the hook loads whole and changes nothing.
  const input = JSON.stringify({ hook_event_name: "Doctor", session_id: "doctor", cwd: folder });
  const { status, error, stderr } = spawnSync(node, [script, ...args], {
    input,
    encoding: "utf8",
    timeout: HOOK_MS.host,
  });
  const said = /^(?:ccw|\w*Error).*/m.exec(stderr ?? "")?.[0];
  const complaint =
    said ?? (status === null ? (error?.message ?? "it was killed") : status !== 0 && `exit code ${status}`);
  if (complaint) return fault("hooks", `${subject} fails: ${complaint}`, fix);
  const commands = { hook: words, mcp: words.with(2, "mcp") };
  if (openEntries(host, paths).set(commands).length === 0) return ok("hooks", `${subject} runs`);
  return warning("hooks", `${subject} runs, but the entries are not as this version writes them`, fix);
}
