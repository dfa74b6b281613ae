import { type Finding, warning } from "../../../terminal/finding.ts";
import { TOOL_NAMES } from "../../../tools/tools.ts";
import { obstacleTo } from "../plugin/tool-policy.ts";
import type { GatewayConfig } from "./config.ts";

/** Each cause may be intended, so it is reported and never changed. */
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
