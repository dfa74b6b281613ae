import { TOOLS } from "../../../tools/tools.ts";
import { forget } from "../../delivery/delivery.ts";
import { noteSpawn } from "./access.ts";
import { connect } from "./connection.ts";
import type { HookPolicy, HostLogger, PluginApi, Service } from "./host.ts";
import { PLUGIN } from "./identity.ts";
import { memoryFor, stateOf } from "./memory.ts";
import { addNews, withoutNews } from "./news.ts";
import type { Plugin } from "./plugin.ts";
import { onOutput, onPrompt } from "./runs.ts";
import { readPluginSettings } from "./settings.ts";
import { shareChatMessage, shareReply } from "./sharing.ts";
import { buildTool, noteToolPolicy } from "./tools.ts";
import { startWaking } from "./waking.ts";

const HOST_HOOK_TIMEOUT_MS = 15_000;

/** OpenClaw calls this several times in one gateway, so it does no I/O. */
function register(api: PluginApi): void {
  const logger = prefixed(api.logger);
  const policy = api.config?.plugins?.entries?.[PLUGIN.id]?.hooks ?? {};
  reportBlockedHook(policy, logger);
  const settings = readPluginSettings(api.pluginConfig ?? {}, logger.error);
  // The host would drop a briefing that came after it stopped waiting.
  const hostTimeoutMs = policy.timeouts?.before_prompt_build ?? policy.timeoutMs ?? HOST_HOOK_TIMEOUT_MS;
  settings.timeoutMs = Math.min(settings.timeoutMs, Math.ceil(0.8 * hostTimeoutMs));

  const client = connect(settings, logger);
  if (!client) {
    // With a hook, doctor goes on to name the setting that is at fault.
    api.on("before_prompt_build", async () => undefined);
    return;
  }
  const hostConfig = () => api.runtime?.config?.current?.() ?? api.config ?? {};
  const memory = memoryFor(client.baseUrl);
  attach(api, { settings, client, logger, memory, hostConfig, runtime: api.runtime ?? {} });
}

function attach(api: PluginApi, plugin: Plugin): void {
  const afterToolPolicy = { requiresToolAuthority: true } as const;
  api.on("before_prompt_build", async (_, run = {}) => void noteToolPolicy(plugin, run), afterToolPolicy);
  api.on("before_prompt_build", (event = {}, run = {}) => onPrompt(plugin, event, run));
  api.on("llm_output", (output, run) => {
    shareReply(plugin, output, run);
    return onOutput(plugin, output, run);
  });
  api.on("message_sent", (sent, context) => shareChatMessage(plugin, sent, context));

  api.on("before_reset", (_, run) => forget(stateOf(plugin.memory, run).delivery));
  api.on("after_compaction", ({ compactedCount }, run) => {
    if (compactedCount !== 0) forget(stateOf(plugin.memory, run).delivery);
  });
  api.on("subagent_spawned", (_, { childSessionKey, requesterSessionKey }) => {
    if (childSessionKey && requesterSessionKey) noteSpawn(plugin, childSessionKey, requesterSessionKey);
  });
  api.registerAgentToolResultMiddleware?.((event, run) => addNews(plugin, event, run), { runtimes: ["openclaw"] });
  api.on("model_call_started", ({ runId }) => void plugin.memory.runsWithUnsentNews.delete(runId));
  api.on("tool_result_persist", ({ toolCallId, message }) => withoutNews(plugin, toolCallId, message));
  api.registerService?.(serviceOf(plugin));
  for (const tool of TOOLS) api.registerTool?.((context) => buildTool(plugin, tool, context), { name: tool.name });
}

/** What runs for as long as the gateway has these settings. */
function serviceOf(plugin: Plugin): Service {
  let running: AbortController | undefined;
  return {
    id: PLUGIN.id,
    start({ getCron }) {
      running?.abort();
      running = new AbortController();
      plugin.memory.scheduler = getCron;
      if (plugin.settings.wake) startWaking(plugin, running.signal);
    },
    stop: () => running?.abort(),
  };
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
    info: (message) => logger.info?.(line(message)),
    warn: (message) => logger.warn(line(message)),
    error: (message) => logger.error(line(message)),
  };
}

export default { ...PLUGIN, register };
