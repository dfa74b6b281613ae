import type { Command } from "commander";
import type { FollowEvent } from "../../client/follow.ts";
import { idArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { EXIT, Failure } from "../../terminal/failure.ts";
import { examples } from "../../terminal/help.ts";
import { print, printJson, say } from "../../terminal/output.ts";
import { followChannel } from "../follow-channel.ts";
import { describeMessage } from "../message-text.ts";

const LOSS = {
  overflow: "[overflow] Missed some messages: they were dropped to make room.",
  expired: "[expired] Missed some messages: they expired.",
};

interface TailOptions extends ConnectionOptions {
  channel?: string;
  json?: boolean;
}

export function addTail(program: Command): void {
  clientCommand(program, "tail")
    .description("print an agent's window or a whole channel, then follow it live through outages and restarts")
    .argument("[agent]", "the agent's id", idArgument)
    .option("--channel <channel>", "in place of an agent: all of this channel, targeted messages too", idArgument)
    .option("--json", "print one JSON event on each line")
    .addHelpText(
      "after",
      examples("ccw tail --channel household", "ccw tail grocery-agent --json | jq -r '.message.content // empty'"),
    )
    .action(async (agentId: string | undefined, options: TailOptions) => {
      const id = agentId ?? options.channel;
      if (id === undefined || (agentId && options.channel))
        throw new Failure("give either AGENT or --channel", EXIT.usage);
      const client = connect(options);
      // An address that never answered is more likely wrong than down, so it is not retried.
      if (agentId) await client.getContext(agentId, { limit: 1 });
      else if ((await client.channelMessages(id, { limit: 1 })).messages.length === 0) {
        say(`${id} holds no messages; waiting for one. A channel is given by its id, not its name`);
      }
      if (process.stderr.isTTY) say(`following ${id} at ${client.baseUrl}; Ctrl-C stops`);
      for await (const event of agentId ? client.follow(agentId) : followChannel(client, id)) {
        if (!options.json) await show(event, id);
        else await printJson(event.type === "disconnected" ? { ...event, error: event.error.message } : event);
      }
    });
}

/** Gaps go to standard output with the messages, so that a saved log shows them. */
function show(event: FollowEvent, agentId: string): Promise<void> | void {
  switch (event.type) {
    case "message":
      return print(`${event.message.receivedAt} ${describeMessage(event.message)}`);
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
