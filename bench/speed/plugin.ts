import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { percentile, printTable } from "../table.ts";
import { metricOf, startOurs } from "./machine.ts";
import { promptText } from "./text.ts";
import { populate, qhorusEvent, range, USUAL } from "./traffic.ts";

const PLUGIN = new URL("../../dist/openclaw-plugin/index.js", import.meta.url).href;
const [FIRST_TURNS, LATER_TURNS] = [50, 1000];

type Hook = (event: object, run: object) => unknown;

/** Loads the built plugin as a gateway does. Gives a function that fires one of the gateway's events. */
async function register(pluginConfig: object) {
  const hooks: [string, Hook][] = [];
  // The query makes a copy that has not been warmed up.
  const { default: plugin } = await import(`${PLUGIN}?${JSON.stringify(pluginConfig)}`);
  plugin.register({
    pluginConfig,
    config: { plugins: { entries: { "channel-context": { hooks: { allowConversationAccess: true } } } } },
    logger: { warn: assert.fail, error: assert.fail },
    on: (name: string, hook: Hook) => hooks.push([name, hook]),
  });
  return (name: string, event: object, run: object) =>
    Promise.all(hooks.filter(([hookName]) => hookName === name).map(([, hook]) => hook(event, run)));
}

/** Not with fetch: a gateway does not post the bus's messages, and fetch's garbage would be collected in the plugin's time. */
async function post(url: string, event: object): Promise<void> {
  const sent = request(`${url}/messages`, { method: "POST", headers: { "content-type": "application/json" } });
  const [reply] = await once(sent.end(JSON.stringify(event)), "response");
  await once(reply.resume(), "end");
}

async function turnTimes(local: boolean): Promise<number[]> {
  const service = await startOurs();
  await populate(service, { ...USUAL, agents: [0], sessions: 0 });
  const fire = await register({ baseUrl: service.url, local });
  const times: number[] = [];
  for (const turn of range(FIRST_TURNS + LATER_TURNS)) {
    await post(service.url, { ...qhorusEvent(turn % 3), content: `Turn ${turn} is due. ${promptText()}` });
    const run = { agentId: "agent-0", sessionKey: "agent:agent-0:main", runId: `run-${turn}` };
    const event = { prompt: promptText(), messages: [{ role: "assistant", timestamp: turn }] };
    const started = performance.now();
    const injections = await fire("before_prompt_build", event, run);
    times.push(performance.now() - started);
    assert.match(JSON.stringify(injections), new RegExp(`Turn ${turn} is due`));
    await fire("llm_output", { assistantTexts: ["Done."] }, run);
  }
  assert.equal(await metricOf(service, 'ccw_turns_total{outcome="confirmed"}'), local ? 0 : times.length);
  return times;
}

export async function plugin(): Promise<void> {
  const rows = [];
  for (const [mode, local] of [
    ["From the service", false],
    ["With `local: true`", true],
  ] as const) {
    const times = await turnTimes(local);
    const summary = (some: number[]) => [0.5, 0.99, 1].map((share) => percentile(some, share).toFixed(1));
    rows.push([`${mode}: the first ${FIRST_TURNS}`, ...summary(times.slice(0, FIRST_TURNS))]);
    rows.push([`${mode}: the next 1,000`, ...summary(times.slice(FIRST_TURNS))]);
  }
  printTable("What the plugin adds to a turn, at 300 messages", ["Turns", "p50, ms", "p99, ms", "Slowest, ms"], rows);
}
