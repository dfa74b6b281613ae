import { ChannelClient } from "../../../client/client.ts";
import { directFetch } from "../../../client/direct-fetch.ts";
import { needsToken } from "../../../terminal/denial.ts";
import { DEFAULT_URL } from "../../../terminal/environment.ts";
import { type Finding, fault, ok, skipped, warning } from "../../../terminal/finding.ts";
import { shellWord } from "../../../terminal/output.ts";
import { TOOL_NAMES } from "../../../tools/tools.ts";
import { agentIdsOf } from "../plugin/host.ts";
import type { PluginSettings } from "../plugin/settings.ts";
import { banOn, ENTRY_PATH, entryOf, type PluginEntry, readConfig, settingsOf } from "./config.ts";
import { checkSpeaking } from "./doctor-speaking.ts";
import { checkTrust, sharedHistories } from "./hearing.ts";
import { type Inspection, inspectPlugin, isCurrentBuild, whyNoHook } from "./installation.ts";
import { OpenClawMissing, OpenClawRefusal } from "./program.ts";
import { withheldTools } from "./withheld-tools.ts";

const SETUP = "ccw openclaw setup";
/** OpenClaw rewrites any other id, so the plugin would never ask for it. */
const OPENCLAW_AGENT_ID = /^[a-z0-9_][a-z0-9_-]{0,63}$/;

export async function* checkPlugin(serviceUrl: string, agentId: string | undefined): AsyncGenerator<Finding> {
  try {
    const config = await readConfig();
    const inspection = await inspectPlugin();
    const setup = serviceUrl === DEFAULT_URL ? SETUP : `${SETUP} --url ${shellWord(serviceUrl)}`;
    if (!inspection) return yield fault("plugin", "it is not installed in OpenClaw", setup);
    if (isCurrentBuild(inspection)) yield ok("plugin", "it is installed");
    else yield warning("plugin", "it is installed, but is another build than this command's", SETUP);

    const entry = entryOf(config);
    const { allowConversationAccess, allowPromptInjection } = entry.hooks ?? {};
    yield checkPermission("allowConversationAccess", allowConversationAccess === true);
    yield checkPermission("allowPromptInjection", allowPromptInjection !== false);
    const reason = whyNoHook(inspection);
    if (reason === undefined) yield ok("hook", "before_prompt_build is registered");
    else yield fault("hook", `before_prompt_build is not registered: ${reason}`, banOn(config)?.fix ?? SETUP);
    yield* checkConnection(entry, serviceUrl);
    const settings = settingsOf(config);
    yield checkTrust(config, settings.trusted);
    yield* sharedHistories(config, settings.trusted);
    yield checkWaking(settings);

    if (agentId !== undefined && !OPENCLAW_AGENT_ID.test(agentId)) {
      const detail = `no OpenClaw agent can be ${agentId}: its ids have only lower-case letters, digits, _ and -`;
      yield fault("agent", detail, 'associate the id that "openclaw agents list" shows');
      return;
    }
    const known = agentIdsOf(config);
    if (agentId !== undefined && !known.includes(agentId)) {
      return yield warning("agent", `this gateway has no agent ${agentId}, only ${known.join(", ")}`);
    }
    const agentIds = agentId === undefined ? known : [agentId];
    if (reason === undefined) yield* checkTools(inspection, withheldTools(config, agentIds));
    yield* checkSpeaking(serviceUrl, agentIds, settings);
  } catch (error) {
    if (error instanceof OpenClawMissing) yield skipped("plugin", "openclaw is not on PATH");
    else if (error instanceof OpenClawRefusal) yield fault("plugin", error.message, "openclaw doctor");
    else throw error;
  }
}

function checkPermission(key: string, isGranted: boolean): Finding {
  if (isGranted) return ok("permission", `${key} lets the hook run`);
  const detail = `${key} is not true, so OpenClaw silently blocks the hook`;
  return fault("permission", detail, `openclaw config set ${ENTRY_PATH}.hooks.${key} true`);
}

function checkWaking({ wake, local }: PluginSettings): Finding {
  if (!wake) return skipped("wake", `a request waits for its agent's next turn; to have it start one: ${SETUP} --wake`);
  if (!local) return ok("wake", "a request or an answer starts a run");
  return fault(
    "wake",
    "wake is set, but with local no agent is woken",
    `openclaw config set ${ENTRY_PATH}.config.local false`,
  );
}

function checkTools({ tools = [] }: Inspection, withheld: Finding[]): Finding[] {
  const missing = TOOL_NAMES.filter((name) => !tools.some(({ names }) => names.includes(name)));
  if (missing.length > 0) return [warning("tools", `the plugin does not offer ${missing.join(" or ")}`, SETUP)];
  return withheld.length > 0 ? withheld : [ok("tools", `${TOOL_NAMES.join(" and ")} are offered`)];
}

async function* checkConnection({ config = {} }: PluginEntry, serviceUrl: string): AsyncGenerator<Finding> {
  const repoint = `${SETUP} --url ${shellWord(serviceUrl)}`;
  let plugin: ChannelClient;
  try {
    plugin = new ChannelClient({ baseUrl: config.baseUrl ?? DEFAULT_URL, fetch: directFetch });
  } catch (error) {
    return yield fault("baseUrl", `the plugin's baseUrl is not valid: ${(error as Error).message}`, repoint);
  }
  const spelled = (url: string) => url.replace(/\/\/localhost(?=[:/]|$)/, "//127.0.0.1");
  if (spelled(plugin.baseUrl) !== spelled(serviceUrl)) {
    const fix = `${repoint}, or check that service with: ccw doctor --url ${shellWord(plugin.baseUrl)}`;
    return yield fault("baseUrl", `the plugin asks ${plugin.baseUrl}, not ${serviceUrl}`, fix);
  }
  yield ok("baseUrl", `the plugin asks ${plugin.baseUrl}`);
  if (config.token)
    yield skipped("token", "OpenClaw hides the plugin's token; to try it, run this with it in CCW_TOKEN");
  else if (await needsToken(plugin)) {
    yield fault(
      "token",
      "the service needs a token, and the plugin has none",
      `set CCW_TOKEN to a token with the role agent or reader, then: ${SETUP}`,
    );
  }
}
