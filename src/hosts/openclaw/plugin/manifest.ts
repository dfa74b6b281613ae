import { TOOL_NAMES } from "../../../tools/tools.ts";
import { PLUGIN } from "./identity.ts";
import { PluginSettings } from "./settings.ts";

/** The content of openclaw.plugin.json. */
export function manifest(version: string): object {
  return {
    ...PLUGIN,
    version,
    activation: { onStartup: true },
    configSchema: { type: "object", additionalProperties: false, properties: PluginSettings.properties },
    // With an owner, a reference that cannot be resolved costs the briefings and not the gateway's start.
    configContracts: { secretInputs: { paths: [{ path: "token", expected: "string", ownerKind: "capability" }] } },
    uiHints: { token: { label: "Token", sensitive: true } },
    contracts: { tools: TOOL_NAMES, agentToolResultMiddleware: ["openclaw"] },
    // These profiles leave out any plugin's tool that does not ask to be in them.
    toolMetadata: Object.fromEntries(TOOL_NAMES.map((name) => [name, { profiles: ["coding", "messaging"] }])),
  };
}

/** The content of the plugin's own package.json. */
export function packageManifest(version: string): object {
  const { id, description } = PLUGIN;
  return { name: id, version, description, type: "module", main: "index.js", openclaw: { extensions: ["./index.js"] } };
}
