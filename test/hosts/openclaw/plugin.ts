import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BUILT_PLUGIN } from "../../support/openclaw.ts";
import { serve } from "../../support/serve.ts";
import { event } from "../../support/service.ts";

const { default: bundle } = await import(pathToFileURL(join(BUILT_PLUGIN, "index.js")).href);

export const AGENT = "grocer";

/** Registers the built bundle as OpenClaw does. */
export function loadPlugin(pluginConfig, hooks: object = { allowConversationAccess: true }) {
  const logs = { warn: [] as string[], error: [] as string[] };
  const handlers = new Map();
  bundle.register({
    pluginConfig: { timeoutMs: 10_000, ...pluginConfig },
    config: { plugins: { entries: { "channel-context": { hooks } } } },
    logger: { warn: (line) => logs.warn.push(line), error: (line) => logs.error.push(line) },
    on: (name, handler) => handlers.set(name, handler),
  });
  const hook = handlers.get("before_prompt_build");
  /** A new run in the agent's main session, which has a history. */
  const call = (context = {}, promptEvent = {}) =>
    hook(
      { prompt: "Hello", messages: [{ role: "user" }], ...promptEvent },
      { agentId: AGENT, sessionKey: `agent:${AGENT}:main`, sessionId: "one", runId: randomUUID(), ...context },
    );
  const turn = async (context = {}, promptEvent = {}) =>
    Object.values((await call(context, promptEvent)) ?? {})[0] as string;
  return { logs, handlers, hook, call, turn };
}

/** A real service on which the agent reads the channel "work". */
export async function serveAgent(contents: string[], env = {}) {
  const service = await serve(env);
  const post = (...texts: string[]) => service.client.send(texts.map((text) => event("work", text)));
  await service.client.associate(AGENT, ["work"]);
  if (contents.length > 0) await post(...contents);
  return { ...service, post };
}

/** The notices of a briefing, and the quoted lines of each section. */
export function partsOf(text: string) {
  const [before = "", fresh = ""] = text.split(/^New:$/m);
  const quoted = (section: string) => [...section.matchAll(/^> (.*)$/gm)].map((match) => match[1]);
  return {
    notices: [...text.matchAll(/^\[(\w+)\]/gm)].map((match) => match[1]),
    earlier: quoted(before),
    fresh: quoted(fresh),
  };
}
