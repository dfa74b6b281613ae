import type { Command } from "commander";
import { ago } from "../../briefing/text/header.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { AgentStatus, RequestStatus, Status } from "../../protocol/types.ts";
import { idArgument, numberArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";
import { oneLine, print, printJson } from "../../terminal/output.ts";
import { describeMessage } from "../message-text.ts";

interface StatusOptions extends ConnectionOptions {
  channel?: string;
  limit: number;
  json?: boolean;
}

export function addStatus(program: Command): void {
  clientCommand(program, "status")
    .description("show the agents and their last turns, what is unanswered, and what is pinned")
    .option("--channel <channel>", "only this channel, by its id", idArgument)
    .option("--limit <count>", "the most of each to show", numberArgument(1, LIMITS.pageItems.max), 20)
    .option("--json", "print {teams, agents, requests, pins, totals}")
    .addHelpText("after", examples("ccw status", "ccw status --channel household"))
    .action(async (options: StatusOptions) => {
      const status = await connect(options).status({ channelId: options.channel, limit: options.limit });
      await (options.json ? printJson(status) : print(describeStatus(status)));
    });
}

function describeStatus({ agents, requests, pins, totals }: Status): string {
  return [
    section("Agents", agents.map(describeAgent), totals.agents),
    section("Unanswered", requests.map(describeRequest), totals.requests),
    section(
      "Pins",
      pins.map((pin) => describeMessage(pin)),
      totals.pins,
    ),
  ].join("\n\n");
}

function section(title: string, items: string[], total: number): string {
  if (total === 0) return `${title}: none`;
  const rest = total > items.length ? [`and ${total - items.length} more; raise --limit, or give --channel`] : [];
  return [`${title}:`, ...items, ...rest].join("\n").replaceAll("\n", "\n  ");
}

const since = (time: string) => ago(Date.now() - Date.parse(time));

function describeAgent({ agentId, lastActiveAt }: AgentStatus): string {
  return `${oneLine(agentId)}: ${lastActiveAt ? `last turn ${since(lastActiveAt)}` : "no turn yet"}`;
}

function describeRequest({ message, state, seenBy, isForPerson }: RequestStatus): string {
  const seen = seenBy.length > 0 ? `seen by ${seenBy.join(", ")}` : state === "seen" ? "seen" : "not yet seen";
  const notes = [since(message.receivedAt), isForPerson ? "waits for a person" : seen, state === "overdue" && state];
  return describeMessage(message, notes.filter(Boolean).join("; "));
}
