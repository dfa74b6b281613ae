import type { Command } from "commander";
import { idArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";
import { print, printJson, say } from "../../terminal/output.ts";
import { addMessageOptions, type MessageOptions, messageFields } from "../message-options.ts";

interface PostOptions extends ConnectionOptions, MessageOptions {
  channel?: string;
  json?: boolean;
}

export function addPost(program: Command): void {
  const command = clientCommand(program, "post")
    .description("post as an agent, within its grants, as its channel_post tool would")
    .argument("<agent>", "the agent's id", idArgument)
    .argument("<text>", "the message's content")
    .option("--channel <channel>", "its id or name; not needed if the agent can post to only one", idArgument);
  addMessageOptions(command)
    .option("--json", "print {windowSeq, warnings}")
    .addHelpText(
      "after",
      examples(
        'ccw post grocery-agent "Milk is ordered."',
        'ccw post grocery-agent "Ordered." --reply-to 4 --type DONE',
      ),
    )
    .action(async (agentId: string, content: string, options: PostOptions) => {
      const client = connect(options);
      const request = { content, channelId: options.channel, replyTo: options.replyTo, ...messageFields(options) };
      const result = await client.post(agentId, request);
      for (const warning of result.warnings ?? []) say(`warning: ${warning}`);
      await (options.json ? printJson(result) : print(`Posted #${result.windowSeq}.`));
    });
}
