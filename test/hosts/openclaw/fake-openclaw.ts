import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { scratchFile } from "../../cli/ccw.ts";
import { BUILT_PLUGIN } from "../../support/openclaw.ts";

export const WORKING_ENTRY = { enabled: true, hooks: { allowConversationAccess: true } };

/** An `openclaw` with fixed answers that logs its calls, for the cases that are too slow on the real one. */
export function fakeOpenClaw(plugins, { rootDir = BUILT_PLUGIN, refusesPatch = false } = {}) {
  const hooks = plugins.entries?.["channel-context"]?.hooks ?? {};
  const isRegistered = hooks.allowConversationAccess && hooks.allowPromptInjection !== false;
  const inspection = {
    plugin: { rootDir, status: "loaded" },
    typedHooks: isRegistered ? [{ name: "before_prompt_build" }] : [],
  };
  const answers = { "config get": plugins, "plugins inspect": inspection };
  const program = scratchFile(
    "openclaw",
    `#!${process.execPath}
    const fs = require("node:fs");
    const call = { args: process.argv.slice(2), input: fs.readFileSync(0, "utf8") };
    fs.appendFileSync(__filename + ".log", JSON.stringify(call) + "\\n");
    if (${refusesPatch} && call.input) {
      console.error("\\x1b[31mInvalid:\\x1b[0m\\n" + call.input);
      process.exit(1);
    }
    console.log(JSON.stringify(${JSON.stringify(answers)}[call.args.slice(0, 2).join(" ")] ?? {}));`,
  );
  const log = `${program}.log`;
  const calls = () =>
    (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []).map((call) => JSON.parse(call));
  return {
    env: { PATH: dirname(program) },
    writes: () => calls().filter(({ args }) => !["get", "inspect"].includes(args[1])),
  };
}
