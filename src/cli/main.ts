#!/usr/bin/env node
// Imports nothing up front, so that a command which runs on every turn can start without the rest.
const args = process.argv.slice(2);
if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) {
  const { runHook } = await import("../hosts/hooks/hook.ts");
  await runHook(args.slice(1));
}
const { exitOnClosedOutput } = await import("../terminal/failure.ts");
const { run } = await import("./program.ts");
exitOnClosedOutput();
await run(args);
