import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { CCW } from "../../test/support/service.ts";
import { median, printTable } from "../table.ts";
import { alternate, ratio, spread } from "./compare.ts";
import { SCRATCH, startOurs } from "./machine.ts";
import { promptText } from "./text.ts";
import { populate, qhorusEvent, range, USUAL } from "./traffic.ts";

const CALLS_A_ROUND = 5;

export async function hook(): Promise<void> {
  const service = await startOurs();
  await populate(service, { ...USUAL, agents: [0] });
  const env = { HOME: SCRATCH, PATH: process.env.PATH };
  const [inTeam, inNone] = [join(SCRATCH, "shop"), join(SCRATCH, "blog")];
  for (const folder of [inTeam, inNone]) execFileSync("git", ["init", folder], { env, stdio: "ignore" });
  const team = ["--team", qhorusEvent(0).channelId, "--url", service.url, "--yes"];
  execFileSync(process.execPath, [CCW, "setup", "claude-code", ...team], { cwd: inTeam, env });

  function timeNode(args: string[], input = ""): [ms: number, output: string] {
    const started = performance.now();
    const output = execFileSync(process.execPath, args, { env, input, encoding: "utf8" });
    return [performance.now() - started, output];
  }
  async function timeHook(cwd: string, event: object): Promise<number> {
    await service.client.send(qhorusEvent(0));
    const input = JSON.stringify({ session_id: "main", cwd, ...event });
    const [ms, output] = timeNode([CCW, "hook", "claude-code", "--team"], input);
    assert.equal(output.includes("<channel-context>"), cwd === inTeam);
    return ms;
  }
  const prompt = () => ({ hook_event_name: "UserPromptSubmit", prompt: promptText() });
  const edit = { tool_name: "Edit", tool_input: { file_path: join(inTeam, "src/cart.ts") } };
  const sides = {
    "`node -e 0`": async () => timeNode(["-e", "0"])[0],
    "The hook in a folder that is in no team": () => timeHook(inNone, prompt()),
    "At a prompt: a turn": () => timeHook(inTeam, prompt()),
    "After an edit: a confirmation and a turn": () =>
      timeHook(inTeam, { hook_event_name: "PostToolBatch", tool_calls: [edit] }),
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
