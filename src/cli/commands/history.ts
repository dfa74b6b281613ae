import type { Command } from "commander";
import { LIMITS } from "../../protocol/limits.ts";
import { idArgument, numberArgument } from "../../terminal/arguments.ts";
import { clientCommand } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";

export function addHistory(program: Command): void {
  clientCommand(program, "history")
    .description("print what an agent was told on its last turns, the latest at the bottom")
    .argument("<agent>", "the agent's id", idArgument)
    .option("--session <session>", "only this session's turns", idArgument)
    .option("--at <time>", 'the turns up to this local time: 14:05, "2026-12-24 14:05", or 2h for two hours ago')
    .option("--limit <count>", "how many turns", numberArgument(1, LIMITS.pageItems.max), 10)
    .option("--json", "print {turns, next}, newest first")
    .addHelpText("after", examples("ccw history grocery-agent", "ccw history grocery-agent --at 14:05 --limit 1"))
    // Loaded here because the calendar would slow the start of every other command.
    .action(async (agentId, options) => (await import("../history/print.ts")).printHistory(agentId, options));
}
