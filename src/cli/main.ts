#!/usr/bin/env node
// Imports nothing up front, so that a command which runs on every turn can start without the rest.
const { exitOnClosedOutput } = await import("../terminal/failure.ts");
const { run } = await import("./program.ts");
exitOnClosedOutput();
await run(process.argv.slice(2));
