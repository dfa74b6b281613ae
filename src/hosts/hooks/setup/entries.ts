import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { shellWord } from "../../../terminal/output.ts";
import type { Host } from "../host.ts";
import { HOOK_MS } from "../hosts.ts";
import type { SettingsFile } from "./settings-file.ts";

const SERVER = "channel-context";
const CCW = fileURLToPath(new URL("../../../cli/main.js", import.meta.url));

export interface Link {
  hostName: string;
  host: Host;
  agentId: string;
  url: string;
}

interface HookGroup {
  hooks?: { command?: string }[];
}

/** The service that an earlier set-up named. */
export function connectedUrl(file: SettingsFile): string | undefined {
  const { url = "" } = file.get<{ url?: string }>(["mcpServers", SERVER], {});
  return /^(.+)\/channel-context\/[^/]+\/mcp$/.exec(url)?.[1];
}

/** Makes our hooks in the file those of `link`, or removes them. Gives a line for each change. */
export function editHooks(file: SettingsFile, { hostName, host, agentId, url }: Link, remove: boolean): string[] {
  const words = [process.execPath, CCW, "hook", hostName, "--agent", agentId, "--url", url];
  const command = words.map(shellWord).join(" ");
  const hook = { type: "command", command, timeout: HOOK_MS.host / host.timeoutUnitMs };
  // Gemini CLI keeps some settings of its own among the events.
  const present = Object.entries(file.get(["hooks"], {})).flatMap(([key, value]) => (Array.isArray(value) ? key : []));
  const changed = [...new Set([...Object.keys(host.events), ...present])].filter((event) => {
    const wanted = remove ? undefined : host.events[event];
    const group = wanted && { ...(wanted.matcher && { matcher: wanted.matcher }), hooks: [hook] };
    return replaceOurHooks(file, event, ` hook ${hostName} --agent `, group);
  });
  if (changed.length === 0) return [];
  file.removeIfEmpty(["hooks"]);
  const events = changed.join(", ");
  return [remove ? `remove the hook from ${events}` : `on ${events}, run ${command}`];
}

function replaceOurHooks(file: SettingsFile, event: string, mark: string, wanted: HookGroup | undefined): boolean {
  const path = ["hooks", event];
  const groups = file.get<(HookGroup | null)[]>(path, []);
  const ours = groups.flatMap((group, at) =>
    [group?.hooks ?? []].flat().flatMap((hook, index) => (String(hook?.command).includes(mark) ? [{ at, index }] : [])),
  );
  const current = ours.map(({ at }) => groups[at]);
  if (isDeepStrictEqual(current, wanted ? [wanted] : [])) return false;
  for (const { at, index } of ours.toReversed()) {
    const isAlone = file.get<HookGroup[]>(path, [])[at]?.hooks?.length === 1;
    file.remove(isAlone ? [...path, at] : [...path, at, "hooks", index]);
  }
  if (wanted) file.set([...path, -1], wanted);
  else file.removeIfEmpty(path);
  return true;
}

/** Both hosts expand the variables when they start, so the file holds no token. */
export function editServer(file: SettingsFile, { agentId, url }: Link, remove: boolean): string[] {
  const path = ["mcpServers", SERVER];
  const current = file.get<Record<string, unknown>>(path, {});
  if (remove) {
    if (!connectedUrl(file)) return [];
    file.remove(path);
    file.removeIfEmpty(["mcpServers"]);
    return [`remove the MCP server ${SERVER}`];
  }
  const wanted = { type: "http", url: `${url}/channel-context/\${CCW_AGENT:-${encodeURIComponent(agentId)}}/mcp` };
  if (current.type === wanted.type && current.url === wanted.url) return [];
  // What the user added stays, such as their trust in the server.
  file.set(path, { headers: { Authorization: `Bearer \${CCW_TOKEN:-}` }, ...current, ...wanted });
  return [`set the MCP server ${SERVER} to ${wanted.url}`];
}
