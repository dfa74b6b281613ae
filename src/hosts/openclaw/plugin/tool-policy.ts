import { matchesAny } from "./globs.ts";
import type { ToolConfig } from "./host.ts";
import { PLUGIN } from "./identity.ts";

/** What in OpenClaw's configuration keeps a tool from an agent. The lists of a sandbox, a provider or a chat are not read. */
export function obstacleTo(
  tool: string,
  { tools: shared = {}, agents }: ToolConfig,
  agentId: string,
  isSubagent = false,
): { cause: string; fix: string } | undefined {
  const own = agents?.entries?.[agentId]?.tools ?? {};
  const ownPath = `agents.entries.${agentId}.tools`;
  const lists = (globs: string[] = []) => [tool, PLUGIN.id, "group:plugins"].some((name) => matchesAny(globs, name));
  const delegated = (isSubagent && shared.subagents?.tools) || {};
  const scopes = Object.entries({ tools: shared, [ownPath]: own, "tools.subagents.tools": delegated });
  for (const [path, { allow = [], alsoAllow = [], deny }] of scopes) {
    if (lists(deny)) return { cause: `${path}.deny`, fix: `take what covers ${tool} out of ${path}.deny` };
    if (allow.length > 0 && !lists([...allow, ...alsoAllow])) {
      return { cause: `${path}.allow`, fix: `add ${PLUGIN.id} to ${path}.allow` };
    }
  }
  if ((own.profile ?? shared.profile) !== "minimal" || lists(own.alsoAllow ?? shared.alsoAllow)) return undefined;
  return { cause: "the profile minimal", fix: `add ${PLUGIN.id} to ${ownPath}.alsoAllow` };
}
