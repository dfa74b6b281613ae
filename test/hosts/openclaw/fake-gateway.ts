import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import source from "../../../src/hosts/openclaw/plugin/index.ts";

export const AGENT = "grocer";
export const MAIN = `agent:${AGENT}:main`;
export const TOOL_OUTPUT = { type: "text", text: "Paid." };

/** What the plugin keeps on `globalThis` lasts as long as the gateway's process. */
export function restartGateway(): void {
  delete globalThis[Symbol.for("channel-context.memory.2")];
}

/** Registers the plugin as OpenClaw does, and plays OpenClaw's part in a run. */
export function loadPlugin(
  pluginConfig,
  { hooks = { allowConversationAccess: true }, config = {}, runtime, plugin = source } = {},
) {
  onTestFinished(restartGateway);
  const logs = { warn: [] as string[], error: [] as string[] };
  const handlers = new Map();
  const factories = new Map();
  const services = [];
  plugin.register({
    pluginConfig: { timeoutMs: 10_000, ...pluginConfig },
    config: {
      commands: { ownerAllowFrom: ["telegram:77"] },
      ...config,
      plugins: { entries: { "channel-context": { hooks } } },
    },
    runtime,
    logger: { warn: (line) => logs.warn.push(line), error: (line) => logs.error.push(line) },
    on: (name, handler, options) => handlers.set(options?.requiresToolAuthority ? "tool_policy" : name, handler),
    registerTool: (factory, { name }) => factories.set(name, factory),
    registerAgentToolResultMiddleware: (middleware) => handlers.set("tool_result", middleware),
    registerService: (service) => services.push(service),
  });
  const inMain = (context) => ({ agentId: AGENT, sessionKey: MAIN, sessionId: "one", trigger: "user", ...context });
  const emit = (name, event, context = {}) => handlers.get(name)(event, inMain(context));

  /** Builds the prompt of a new run, by default in the agent's main session, which has a history. */
  async function begin(context = {}, promptEvent = {}) {
    const run = { runId: randomUUID(), ...context };
    const injection = await emit(
      "before_prompt_build",
      { prompt: "Hello", messages: [{ role: "user" }], ...promptEvent },
      run,
    );
    const end = (assistantTexts, stopReason) =>
      emit("llm_output", { runId: run.runId, assistantTexts, lastAssistant: { role: "assistant", stopReason } }, run);
    const text = Object.values(injection ?? {})[0] as string;
    /** A tool of the run returns. Gives what was added to its result. */
    async function toolReturns(toolCallId = randomUUID()) {
      const outcome = await emit("tool_result", { toolCallId, result: { content: [TOOL_OUTPUT] } }, run);
      return outcome?.result.content[1].text;
    }
    return {
      injection,
      text,
      end,
      toolReturns,
      callModel: () => handlers.get("model_call_started")({ runId: run.runId }),
      answer: (words = "Noted.") => end([words], "stop"),
      refuse: () => end([], "error"),
    };
  }
  /** A whole run that the model answers. Gives the briefing. */
  async function turn(context = {}, promptEvent = {}) {
    const run = await begin(context, promptEvent);
    await run.answer();
    return run.text;
  }
  /** A tool's factory is told the same as the prompt's hook, in other words. */
  function buildTool(name, context = {}) {
    const { channel, accountId, chatId, senderId, ...rest } = inMain(context);
    const deliveryContext = { to: chatId === channel ? undefined : chatId && `${channel}:${chatId}` };
    const route = { messageChannel: channel, agentAccountId: accountId, requesterSenderId: senderId, deliveryContext };
    return factories.get(name)({ ...rest, ...route });
  }
  function startServices(context = {}) {
    const stop = () => Promise.all(services.map((service) => service.stop?.()));
    onTestFinished(stop);
    for (const service of services) service.start(context);
    return stop;
  }
  return {
    logs,
    handlers,
    emit,
    begin,
    turn,
    buildTool,
    startServices,
    parts: async (context = {}, promptEvent = {}) => partsOf(await turn(context, promptEvent)),
    use: async (name, args, context = {}) => (await buildTool(name, context).execute("call", args)).content[0].text,
    /** Gives the context of a new sub-agent. */
    spawn(requesterSessionKey, agentId = AGENT) {
      const childSessionKey = `agent:${agentId}:subagent:${randomUUID()}`;
      handlers.get("subagent_spawned")({ childSessionKey }, { childSessionKey, requesterSessionKey });
      return { agentId, sessionKey: childSessionKey };
    },
  };
}

/** The quoted lines of each section of a briefing, and its notices but for that of a young service. */
export function partsOf(text: string) {
  const [before = "", fresh = ""] = text.split(/^New:$/m);
  const quoted = (section: string) => [...section.matchAll(/^> (.*)$/gm)].map((match) => match[1]);
  return {
    notices: [...text.matchAll(/^\[(?!start\])(\w+)\]/gm)].map((match) => match[1]),
    earlier: quoted(before),
    fresh: quoted(fresh),
  };
}
