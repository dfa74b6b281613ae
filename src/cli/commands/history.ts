import type { Command } from "commander";
import { LIMITS } from "../../protocol/limits.ts";
import type { PastTurn } from "../../protocol/types.ts";
import { idArgument, numberArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";
import { oneLine, print, printJson, say } from "../../terminal/output.ts";
import { withinRateLimit } from "../../terminal/rate-limit.ts";

interface HistoryOptions extends ConnectionOptions {
  session?: string;
  at?: string;
  limit: number;
  json?: boolean;
}

export function addHistory(program: Command): void {
  clientCommand(program, "history")
    .description("print what an agent was told on its last turns, the latest at the bottom")
    .argument("<agent>", "the agent's id", idArgument)
    .option("--session <session>", "only this session's turns", idArgument)
    .option("--at <time>", 'the turns up to this local time: 14:05, "2026-12-24 14:05", or 2h for two hours ago')
    .option("--limit <count>", "how many turns", numberArgument(1, LIMITS.pageItems.max), 10)
    .option("--json", "print {turns, next}, newest first")
    .addHelpText("after", examples("ccw history grocery-agent", "ccw history grocery-agent --at 14:05 --limit 1"))
    .action(history);
}

async function history(agentId: string, options: HistoryOptions): Promise<void> {
  const { session, at, limit } = options;
  // Loaded here because the calendar would slow the start of every other command.
  const { endOfTypedTime, localTime } = await import("../local-time.ts");
  const end = at === undefined ? undefined : endOfTypedTime(at, new Date());
  const client = connect(options);
  const page = await withinRateLimit(() => client.history(agentId, { session, before: end?.toISOString(), limit }));
  if (options.json) await printJson(page);
  else if (page.turns.length > 0) {
    if (page.next !== null) say("there are earlier turns; raise --limit, or give --at");
    const turns = page.turns.toReversed().map((turn) => `${heading(turn, localTime(turn.at))}\n${turn.text}`);
    await print(turns.join("\n\n"));
  }
  if (page.turns.length > 0) return;

  const [latest] = session || end ? (await withinRateLimit(() => client.history(agentId, { limit: 1 }))).turns : [];
  if (latest) {
    const filters = [session && `in session ${session}`, end && `before ${localTime(end)}`].filter(Boolean).join(" ");
    say(`${agentId} has no turns ${filters}; its latest was at ${localTime(latest.at)}, in session ${latest.session}`);
  } else {
    const causes = "it has had none lately, or the history is off (CCW_HISTORY; off by default on Valkey)";
    say(`the history has no turns of ${agentId}: ${causes}`);
  }
}

function heading({ session, confirmed, shown, omitted }: PastTurn, time: string): string {
  const outcome = confirmed ? "confirmed" : "not confirmed (the model may not have got it)";
  return oneLine(`=== ${time}, session ${session}, ${outcome}, ${shown.length} shown, ${omitted} left out`);
}
