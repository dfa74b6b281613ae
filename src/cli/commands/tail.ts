import type { Command } from "commander";
import type { FollowEvent } from "../../client/follow.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import { idArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";
import { oneLine, print, printJson, say } from "../../terminal/output.ts";

const LOSS = {
  overflow: "[overflow] Missed some messages: they were dropped to make room.",
  expired: "[expired] Missed some messages: they expired.",
};

export function addTail(program: Command): void {
  clientCommand(program, "tail")
    .description("print an agent's window, then follow it live through outages and restarts")
    .argument("<agent>", "the agent's id", idArgument)
    .option("--json", "print one JSON event on each line")
    .addHelpText(
      "after",
      examples("ccw tail grocery-agent", "ccw tail grocery-agent --json | jq -r '.message.content // empty'"),
    )
    .action(async (agentId: string, options: ConnectionOptions & { json?: boolean }) => {
      const client = connect(options);
      // An address that never answered is more likely wrong than down, so it is not retried.
      await client.getContext(agentId, { limit: 1 });
      if (process.stderr.isTTY) say(`following ${agentId} at ${client.baseUrl}; Ctrl-C stops`);
      for await (const event of client.follow(agentId)) {
        if (!options.json) await show(event, agentId);
        else await printJson(event.type === "disconnected" ? { ...event, error: event.error.message } : event);
      }
    });
}

/** Gaps go to standard output with the messages, so that a saved log shows them. */
function show(event: FollowEvent, agentId: string): Promise<void> | void {
  switch (event.type) {
    case "message":
      return print(describeMessage(event.message));
    case "loss":
      return print(LOSS[event.cause]);
    case "reset":
      return print("[restart] The service restarted without its history, so messages may be missing.");
    case "unassociated":
      return say(`${agentId} has no channels; waiting until it is associated`);
    case "disconnected":
      return say(`${event.error.message}; reconnecting`);
    case "reconnected":
      return say("reconnected");
  }
}

function describeMessage(message: WindowMessage): string {
  const { receivedAt, windowSeq, senderId, messageType, target, content, pinnedUntil, replaces, truncated } = message;
  const header = [
    `${receivedAt} #${windowSeq} ${senderId} ${messageType}`,
    target && `to ${target}`,
    `in ${message.channelName ?? message.channelId}`,
    pinnedUntil && `(pinned until ${pinnedUntil})`,
    replaces && `(replaces #${replaces})`,
    truncated && "(truncated)",
  ];
  const lines = content === "" ? [] : content.trimEnd().split(/\r?\n/);
  return [oneLine(header.filter(Boolean).join(" ")), ...lines.map((line) => `> ${line}`)].join("\n");
}
