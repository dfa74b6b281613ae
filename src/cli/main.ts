#!/usr/bin/env node
import { Command } from "commander";
import { SettingError } from "../server/values.ts";
import { addServe } from "./commands/serve.ts";

const program = new Command("ccw");
addServe(program);
try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof SettingError)) throw error;
  console.error(`ccw: ${error.message}`);
  process.exitCode = 2;
}
