// Settings of OpenClaw that work against the plugin. Each may be intended, so they are reported and never changed.

import { type Finding, warning } from "../../../terminal/finding.ts";
import { TOOL_NAMES } from "../../../tools/tools.ts";
import { groupExposures } from "../plugin/exposure.ts";
import { obstacleTo } from "../plugin/tool-policy.ts";
import { type GatewayConfig, settingsOf } from "./config.ts";

export function exposedGroups(config: GatewayConfig): Finding[] {
  return groupExposures(config, settingsOf(config).skipSessions).map(({ detail, fix }) =>
    warning("groups", detail, fix),
  );
}

export function withheldTools(config: GatewayConfig, agentIds: string[]): Finding[] {
  return agentIds.flatMap((agentId) => {
    const causes = TOOL_NAMES.map((tool) => ({ tool, ...obstacleTo(tool, config, agentId) }));
    return [...new Set(causes.flatMap(({ cause }) => cause ?? []))].map((cause) => {
      const withheld = causes.filter((each) => each.cause === cause);
      const tools = withheld.map(({ tool }) => tool).join(" and ");
      return warning("tools", `${cause} keeps ${tools} from ${agentId}`, withheld[0]?.fix);
    });
  });
}
