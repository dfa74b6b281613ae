import { channelRead } from "../../../tools/channel-read.ts";
import type { Tool, ToolBackend } from "../../../tools/tool.ts";
import { accessOf, type Place } from "./access.ts";
import { deadline } from "./connection.ts";
import type { HostTool, RunContext, ToolFactoryContext } from "./host.ts";
import { stateOf } from "./memory.ts";
import { type Plugin, reasonOf } from "./plugin.ts";
import { obstacleTo } from "./tool-policy.ts";

/** OpenClaw builds a tool before each run's prompt, unless the agent's profile or a deny list rules it out. */
export function buildTool(plugin: Plugin, tool: Tool, context: ToolFactoryContext): HostTool {
  const place: Place = {
    agentId: context.agentId,
    sessionKey: context.sessionKey,
    channel: context.messageChannel,
    accountId: context.agentAccountId,
    chatId: context.deliveryContext?.to ?? context.nativeChannelId,
    senderId: context.requesterSenderId,
  };
  if (tool === channelRead) {
    const state = stateOf(plugin.memory, place);
    // A sandbox has a list of its own, which by default leaves out plugins' tools.
    state.readTool = { ...state.readTool, isBuilt: !context.sandboxed };
  }
  return {
    name: tool.name,
    label: tool.title,
    description: tool.description,
    parameters: tool.parameters,
    async execute(_callId, args) {
      const { agentId, origin, channelIds } = accessOf(plugin, place);
      const backend = backendOf(plugin, agentId, { ...place, agentId, sessionKey: origin });
      const { text, isError } = await tool.run(args, { backend, channelIds });
      // In code mode a model gets only the details of a result that has any.
      return { content: [{ type: "text", text }], ...(isError && { details: { error: text } }) };
    },
  };
}

/** The whole policy is settled only after the briefing is made, so its verdict serves the session's next turn. */
export function noteToolPolicy(plugin: Plugin, run: RunContext): void {
  if (run.toolAuthority)
    stateOf(plugin.memory, run).readTool = { isAllowed: run.toolAuthority.allows(channelRead.name) };
}

/** Before a verdict: OpenClaw builds a tool that any one list admits, and takes it away if another does not. */
export function hasReadTool(plugin: Plugin, run: Place, isSubagent: boolean): boolean {
  const { isAllowed, isBuilt = false } = stateOf(plugin.memory, run).readTool ?? {};
  return isAllowed ?? (isBuilt && !obstacleTo(channelRead.name, plugin.hostConfig(), run.agentId ?? "", isSubagent));
}

function backendOf({ client, logger, memory, settings }: Plugin, agentId: string, asker: Place): ToolBackend {
  const signal = deadline(client, settings.timeoutMs);
  // The model is told what to do, and only the operator what went wrong.
  const report = (error: unknown): never => {
    logger.warn(`a tool call of ${agentId} failed: ${reasonOf(error)}`);
    throw error;
  };
  return {
    search: (request) => client.search(agentId, { ...request, signal }).catch(report),
    async post(request) {
      const result = await client.post(agentId, { ...request, signal }).catch(report);
      memory.askers.set(result.windowSeq, asker);
      return result;
    },
  };
}
