import type { ChannelClient } from "../../client/client.ts";
import type { PastTurn } from "../../protocol/types.ts";
import { type ConnectionOptions, connect } from "../../terminal/connection.ts";
import { oneLine, print, printJson, say, shellWord } from "../../terminal/output.ts";
import { endOfTypedTime, localTime } from "./local-time.ts";

interface HistoryOptions extends ConnectionOptions {
  session?: string;
  at?: string;
  limit: number;
  json?: boolean;
}

export async function printHistory(agentId: string, options: HistoryOptions): Promise<void> {
  const { session, at, limit } = options;
  const end = at === undefined ? undefined : endOfTypedTime(at, new Date());
  const client = connect(options);
  const page = await client.history(agentId, { session, before: end?.toISOString(), limit });
  if (page.turns.length === 0) say(await whyNone(client, agentId, session, end));
  if (options.json) return printJson(page);
  if (page.next !== null) say("there are earlier turns; raise --limit, or give --at");
  const turns = page.turns.toReversed().map((turn) => `${heading(turn)}\n${turn.text}`);
  if (turns.length > 0) await print(turns.join("\n\n"));
}

async function whyNone(client: ChannelClient, agentId: string, session?: string, end?: Date): Promise<string> {
  const turns = (await client.inspect(agentId)).admin?.turns;
  if (turns === null) return "the service's history is off; set CCW_HISTORY to a duration, such as 24h";
  const latest = turns?.[0];
  if (!latest) return `the history has no turns of ${agentId}; see: ccw doctor ${shellWord(agentId)}`;
  const filters = [session && `in session ${session}`, end && `before ${localTime(end)}`].filter(Boolean).join(" ");
  return `${agentId} has no turns ${filters}; its latest was at ${localTime(latest.at)}, in session ${latest.session}`;
}

function heading({ at, session, confirmed, shown, omitted }: PastTurn): string {
  const outcome = confirmed ? "confirmed" : "not confirmed (the model may not have got it)";
  return oneLine(`=== ${localTime(at)}, session ${session}, ${outcome}, ${shown.length} shown, ${omitted} left out`);
}
