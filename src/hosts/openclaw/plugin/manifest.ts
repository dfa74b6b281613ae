import { SETTING_SCHEMAS } from "./settings.ts";

export const PLUGIN = {
  id: "channel-context",
  name: "Channel context",
  description: "Shows an agent what other agents said on its Qhorus channels",
};

/** The content of openclaw.plugin.json. */
export function manifest(version: string): object {
  return {
    ...PLUGIN,
    version,
    activation: { onStartup: true },
    configSchema: { type: "object", additionalProperties: false, properties: SETTING_SCHEMAS },
    uiHints: { token: { label: "Token", sensitive: true } },
  };
}

/** The content of the plugin's own package.json. */
export function packageManifest(version: string): object {
  const { id, description } = PLUGIN;
  return { name: id, version, description, type: "module", main: "index.js", openclaw: { extensions: ["./index.js"] } };
}
