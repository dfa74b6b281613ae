#!/usr/bin/env node
// Imports nothing up front, so that a command which runs on every turn can start without the rest.
const args = process.argv.slice(2);
if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) {
  const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  const { runHook }: typeof import("../hosts/coding/hook/main.ts") = require("../hook.cjs");
  await runHook(args.slice(1));
}
const { exitOnClosedOutput } = await import("../terminal/failure.ts");
const { run } = await import("./program.ts");
exitOnClosedOutput();
await run(args);
const startId = process.env.CCW_START_ID;
if (startId && !process.exitCode) (await import("../hosts/background/launch.ts")).followPlan(startId);
