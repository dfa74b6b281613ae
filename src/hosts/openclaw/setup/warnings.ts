// Settings of OpenClaw that work against the plugin. Each may be intended, so they are reported and never changed.

import { type Finding, warning } from "../../../terminal/finding.ts";
import { TOOLS } from "../../../tools/tools.ts";
import { groupExposures } from "../plugin/exposure.ts";
import { matchesAny } from "../plugin/globs.ts";
import { PLUGIN } from "../plugin/identity.ts";
import { type GatewayConfig, settingsOf } from "./config.ts";

export const TOOL_NAMES = TOOLS.map(({ name }) => name);

export function exposedGroups(config: GatewayConfig): Finding[] {
  return groupExposures(config, settingsOf(config).skipSessions).map(({ detail, fix }) =>
    warning("groups", detail, fix),
  );
}

/** The gateway's and the agents' own lists. Those of a sandbox, a provider or a chat apply only to some runs. */
export function withheldTools(config: GatewayConfig, agentIds: string[]): Finding[] {
  return agentIds.flatMap((agentId) => {
    const causes = TOOL_NAMES.map((tool) => ({ tool, ...obstacle(config, agentId, tool) }));
    return [...new Set(causes.flatMap(({ cause }) => cause ?? []))].map((cause) => {
      const withheld = causes.filter((each) => each.cause === cause);
      const tools = withheld.map(({ tool }) => tool).join(" and ");
      return warning("tools", `${cause} keeps ${tools} from ${agentId}`, withheld[0]?.fix);
    });
  });
}

function obstacle({ tools: shared = {}, agents }: GatewayConfig, agentId: string, tool: string) {
  const own = agents?.entries?.[agentId]?.tools ?? {};
  const ownPath = `agents.entries.${agentId}.tools`;
  const lists = (globs: string[] = []) => [tool, PLUGIN.id, "group:plugins"].some((name) => matchesAny(globs, name));
  const scopes = Object.entries({ tools: shared, [ownPath]: own });
  for (const [path, { allow = [], deny }] of scopes) {
    if (lists(deny)) return { cause: `${path}.deny`, fix: `take what covers ${tool} out of ${path}.deny` };
    if (allow.length > 0 && !lists(allow)) return { cause: `${path}.allow`, fix: `add ${PLUGIN.id} to ${path}.allow` };
  }
  if ((own.profile ?? shared.profile) !== "minimal" || lists(own.alsoAllow ?? shared.alsoAllow)) return undefined;
  return { cause: "the profile minimal", fix: `add ${PLUGIN.id} to ${ownPath}.alsoAllow` };
}
