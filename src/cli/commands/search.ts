import type { Command } from "commander";
import { idArgument, maxCharsOption, numberArgument, seqArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";
import { print, printJson } from "../../terminal/output.ts";

interface SearchOptions extends ConnectionOptions {
  from?: string;
  channel?: string;
  before?: number;
  number?: number;
  offset?: number;
  maxChars: number;
  json?: boolean;
}

export function addSearch(program: Command): void {
  clientCommand(program, "search")
    .description("find messages that an agent may see, as its channel_read tool would")
    .argument("<agent>", "the agent's id", idArgument)
    .argument("[words...]", "what to look for; without any, the newest messages")
    .option("--from <sender>", "only this sender's messages", idArgument)
    .option("--channel <channel>", "only this channel's messages: its id or name", idArgument)
    .option("--before <number>", "only messages below this number", seqArgument)
    .option("--number <number>", "this one message", seqArgument)
    .option("--offset <count>", "with --number: the character to start from", numberArgument(0))
    .addOption(maxCharsOption())
    .option("--json", "print {text, shown}")
    .addHelpText("after", examples("ccw search grocery-agent budget", "ccw search grocery-agent --number 3"))
    .action(async (agentId: string, words: string[], options: SearchOptions) => {
      const { from: senderId, channel: channelId, number: windowSeq, before, offset, maxChars } = options;
      const client = connect(options);
      const request = { query: words.join(" ") || undefined, senderId, channelId, before, windowSeq, offset, maxChars };
      const result = await client.search(agentId, request);
      await (options.json ? printJson(result) : print(result.text));
    });
}
