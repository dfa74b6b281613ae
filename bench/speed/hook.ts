import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { CCW } from "../../test/support/service.ts";
import { median, printTable } from "../table.ts";
import { alternate, ratio, spread } from "./compare.ts";
import { sample } from "./load.ts";
import { SCRATCH, startOurs } from "./machine.ts";
import { promptText } from "./text.ts";
import { populate, postCall, range, USUAL } from "./traffic.ts";

const CALLS_A_ROUND = 7;

export async function hook(): Promise<void> {
  const service = await startOurs();
  await populate(service, { ...USUAL, agents: [0] });
  const env = { HOME: SCRATCH, CCW_URL: service.url, CCW_AGENT: "agent-0" };

  function timeNode(args: string[], input = ""): [ms: number, output: string] {
    const started = performance.now();
    const output = execFileSync(process.execPath, args, { env, input, encoding: "utf8" });
    return [performance.now() - started, output];
  }
  async function timeHook(event: object): Promise<number> {
    await sample(service.url, postCall(0, 0));
    const [ms, output] = timeNode([CCW, "hook", "claude-code"], JSON.stringify({ session_id: "main", ...event }));
    assert.match(output, /<channel-context>/);
    return ms;
  }
  const sides = {
    "`node -e 0`": async () => timeNode(["-e", "0"])[0],
    "The hook at a prompt: a turn": () => timeHook({ hook_event_name: "UserPromptSubmit", prompt: promptText() }),
    "The hook after a tool call: a confirmation and a turn": () => timeHook({ hook_event_name: "PostToolBatch" }),
  };

  const names = Object.keys(sides) as (keyof typeof sides)[];
  const rounds = await alternate(names, async (name) => {
    const times = [];
    for (const _ of range(CALLS_A_ROUND)) times.push(await sides[name]());
    return median(times);
  });
  const bare = rounds["`node -e 0`"];
  printTable(
    "Claude Code's hook, from start to exit, with one new message",
    ["Process", "ms", "× `node -e 0`"],
    names.map((name) => [name, spread(rounds[name]), rounds[name] === bare ? "" : ratio(rounds[name], bare)]),
  );
}
