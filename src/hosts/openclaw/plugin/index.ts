import { ChannelClient } from "../../../client/client.ts";
import type { HookPolicy, HostLogger, PluginApi } from "./host.ts";
import { PLUGIN } from "./manifest.ts";
import { createPromptHook } from "./prompt-hook.ts";
import { readPluginSettings } from "./settings.ts";

const HOST_HOOK_TIMEOUT_MS = 15_000;

/** OpenClaw calls this several times in one gateway, so it does no I/O. */
function register(api: PluginApi): void {
  const logger = prefixed(api.logger);
  const policy = api.config?.plugins?.entries?.[PLUGIN.id]?.hooks ?? {};
  reportBlockedHook(policy, logger);

  const settings = readPluginSettings(api.pluginConfig ?? {}, logger.error);
  // A briefing that came after the host stopped waiting would move the cursor past messages that nobody saw.
  const hostTimeoutMs = policy.timeouts?.before_prompt_build ?? policy.timeoutMs ?? HOST_HOOK_TIMEOUT_MS;
  const timeoutMs = Math.min(settings.timeoutMs, Math.floor(0.8 * hostTimeoutMs));
  let client: ChannelClient;
  try {
    client = new ChannelClient({ baseUrl: settings.baseUrl, token: settings.token, timeoutMs });
  } catch (error) {
    logger.error(`no agent will get a briefing until baseUrl or token is fixed: ${(error as Error).message}`);
    api.on("before_prompt_build", async () => undefined);
    return;
  }
  api.on("before_prompt_build", createPromptHook({ client, settings, logger }));
}

function reportBlockedHook(policy: HookPolicy, logger: HostLogger): void {
  const report = (key: keyof HookPolicy) =>
    logger.error(
      `OpenClaw blocks this plugin's hook, so no agent gets a briefing. Fix: openclaw config set plugins.entries.${PLUGIN.id}.hooks.${key} true`,
    );
  if (policy.allowConversationAccess !== true) report("allowConversationAccess");
  if (policy.allowPromptInjection === false) report("allowPromptInjection");
}

/** Errors can quote a server's reply, which must stay one line of plain text in the gateway's log. */
function prefixed(logger: HostLogger): HostLogger {
  const line = (message: string) => `${PLUGIN.id}: ${message.slice(0, 500).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ")}`;
  return {
    debug: (message) => logger.debug?.(line(message)),
    warn: (message) => logger.warn(line(message)),
    error: (message) => logger.error(line(message)),
  };
}

export default { ...PLUGIN, register };
