import { isDeepStrictEqual } from "node:util";
import { shellWord } from "../../../terminal/output.ts";
import { type Commands, type Host, SERVER, type SettingsPaths } from "../adapters/host.ts";
import { commandLine, isOurHook, wordsOf } from "./command-line.ts";
import { JsonFile } from "./json-file.ts";
import { pluginEntries } from "./plugin-file.ts";
import type { SettingsFile } from "./settings-file.ts";
import { TomlFile } from "./toml-file.ts";

export interface Change {
  file: SettingsFile;
  line: string;
}

/** Our entries in one host's settings, of the user or of a project. */
export interface Entries {
  /** The command of each of our hooks, with its event. */
  hooks(): { event: string; words: string[] }[];
  /** Makes them those that run `commands`, or removes them. Nothing is saved yet. */
  set(commands: Commands | undefined): Change[];
}

type Fields = Record<string, unknown>;
type HookEntry = { command?: string; args?: string[] } | null;
type HookGroup = { hooks?: HookEntry[] } | null;

/** The fields by which the hosts reach a server over HTTP, as the released entries did. */
const HTTP_FIELD = /^(type|url|httpUrl|headers|(env_)?http_headers|bearer_token_env_var)$/;

export function openEntries(host: Host, paths: SettingsPaths): Entries {
  if (paths.hooks.endsWith(".js")) return pluginEntries(paths.hooks);
  const hooksFile = new JsonFile(paths.hooks, host.allowsComments);
  const openServerFile = () => (paths.mcp.endsWith(".toml") ? new TomlFile(paths.mcp) : new JsonFile(paths.mcp));
  return {
    hooks: () => eventsIn(hooksFile).flatMap((event) => ourHooks(hooksFile, host, event)),
    set: (commands) => [
      ...editHooks(hooksFile, host, commands?.hook),
      ...editServer(paths.mcp === paths.hooks ? hooksFile : openServerFile(), host, commands?.mcp),
    ],
  };
}

/** Gemini CLI keeps some settings of its own among the events. */
function eventsIn(file: JsonFile): string[] {
  return Object.entries(file.get(["hooks"], {})).flatMap(([key, value]) => (Array.isArray(value) ? key : []));
}

function ourHooks(file: JsonFile, host: Host, event: string) {
  return file.get<HookGroup[]>(["hooks", event], []).flatMap((group, at) =>
    [group?.hooks ?? []].flat().flatMap((hook, index) => {
      const command = String(hook?.command);
      const words = Array.isArray(hook?.args) ? [command, ...hook.args] : wordsOf(command);
      return isOurHook(words, host.name) ? [{ event, words, group, at, index }] : [];
    }),
  );
}

function editHooks(file: JsonFile, host: Host, words: string[] | undefined): Change[] {
  const events = [...new Set([...Object.keys(host.events), ...eventsIn(file)])];
  const changed = events.filter((event) => replaceOurHooks(file, host, event, words && groupFor(host, event, words)));
  if (changed.length === 0) return [];
  file.removeIfEmpty(["hooks"]);
  const added = changed.filter((event) => words && groupFor(host, event, words));
  const removed = changed.filter((event) => !added.includes(event));
  return [
    added.length > 0 && `on ${added.join(", ")}, run ${words?.map(shellWord).join(" ")}`,
    removed.length > 0 && `remove the hook from ${removed.join(", ")}`,
  ].flatMap((line) => (line ? { file, line } : []));
}

function groupFor(host: Host, event: string, words: string[]): HookGroup | undefined {
  const { matcher, entry, isRetired } = host.events[event] ?? { isRetired: true };
  if (isRetired) return undefined;
  const hooks = [{ ...runs(host, words, false), ...host.entries.hook, ...entry }];
  // The entries are the same with and without waking, since all repositories share them.
  if (words.includes("--team") && host.idleWaking?.events.includes(event)) {
    hooks.push({ ...runs(host, [...words, "--wait"], true), ...host.idleWaking.entry });
  }
  return { ...(matcher && { matcher }), hooks };
}

function runs(host: Host, words: string[], isWaiter: boolean) {
  // There, Claude Code's shell may be Git Bash or PowerShell, so it is given none.
  if (process.platform === "win32" && host.name === "claude-code") {
    return { type: "command", command: words[0], args: words.slice(1) };
  }
  return { type: "command", command: commandLine(words, isWaiter) };
}

function replaceOurHooks(file: JsonFile, host: Host, event: string, wanted: HookGroup | undefined): boolean {
  const path = ["hooks", event];
  const ours = ourHooks(file, host, event);
  if (isDeepStrictEqual([...new Set(ours.map(({ group }) => group))], wanted ? [wanted] : [])) return false;
  for (const { at, index } of ours.toReversed()) {
    const isAlone = file.get<HookGroup[]>(path, [])[at]?.hooks?.length === 1;
    file.remove(isAlone ? [...path, at] : [...path, at, "hooks", index]);
  }
  if (wanted) file.set([...path, -1], wanted);
  else file.removeIfEmpty(path);
  return true;
}

function editServer(file: JsonFile | TomlFile, host: Host, words: string[] | undefined): Change[] {
  const path = ["mcpServers", SERVER];
  const found = file instanceof TomlFile ? file.get("mcp_servers", SERVER) : file.get<Fields>(path, {});
  const current = { ...found };
  // What the user added stays, such as their trust in the server.
  const kept = Object.fromEntries(Object.entries(current).filter(([name]) => !HTTP_FIELD.test(name)));
  const wanted = words && { ...host.entries.server, ...kept, command: words[0], args: words.slice(1) };
  const isOurs =
    String(current.url).includes("/channel-context/${CCW_AGENT") || String(current.args).includes(`,mcp,${host.name},`);
  if (wanted ? isDeepStrictEqual(current, wanted) : !isOurs) return [];

  if (file instanceof TomlFile) {
    file.set("mcp_servers", SERVER, wanted);
  } else if (wanted) {
    file.set(path, wanted);
  } else {
    file.remove(path);
    file.removeIfEmpty(["mcpServers"]);
  }
  const line = words
    ? `as the MCP server ${SERVER}, run ${words.map(shellWord).join(" ")}`
    : `remove the MCP server ${SERVER}`;
  return [{ file, line }];
}
