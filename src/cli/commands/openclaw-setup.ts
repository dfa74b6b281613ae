import { type Command, InvalidArgumentError } from "commander";
import { isGroupById } from "../../hosts/openclaw/plugin/chats.ts";
import { isGlob } from "../../hosts/openclaw/plugin/globs.ts";
import type { SetupOptions } from "../../hosts/openclaw/setup/setup.ts";
import { isOverlong } from "../../protocol/ids.ts";
import { chatChannel, isChatChannel } from "../../protocol/speaking.ts";
import { idArgument, teamArgument } from "../../terminal/arguments.ts";
import { urlOption } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";

const TOKENS_HELP = `
If the service has tokens:
  CCW_TOKEN        becomes the plugin's token: the role agent, or reader if nothing is posted
  CCW_ADMIN_TOKEN  associates the agents for --team and --share-chat, and is not saved`;

export function addOpenClawSetup(program: Command): void {
  const example = examples(
    "ccw openclaw setup --team household --wake",
    "ccw openclaw setup --share-chat telegram:-100500",
    "ccw openclaw setup --trust telegram:4242",
    "ccw openclaw setup --url https://ccw.example.com --yes",
  );
  program
    .command("openclaw")
    .description("set up the OpenClaw plugin")
    .addHelpText("after", example)
    .command("setup")
    .description("install and configure the plugin through OpenClaw's own commands; safe to run again")
    .addOption(urlOption())
    .option("--team <channel>", "let all of the gateway's agents read and post on this channel", teamArguments)
    .option("--share-chat <id>", "let them see each other's replies in this group chat", chatArguments)
    .option("--trust <id>", "let this person or chat hear all of an agent's channels, as owners do", trustArguments)
    .option("--wake", "start a run when an agent is asked or answered; it spends money with nobody watching")
    .option("-y, --yes", "do not ask first; needed without a terminal")
    .addHelpText("after", TOKENS_HELP)
    .addHelpText("after", example)
    .action(async (options: SetupOptions, command: Command) => {
      // It brings the plugin's schemas, which would slow every other command's start.
      const { setUp } = await import("../../hosts/openclaw/setup/setup.ts");
      await setUp(options, command.getOptionValueSource("url") !== "default");
    });
}

function teamArguments(text: string, earlier: string[] = []): string[] {
  return [...earlier, teamArgument(text)];
}

function trustArguments(text: string, earlier: string[] = []): string[] {
  return [...earlier, idInApp(text, "person or chat", "telegram:4242")];
}

function idInApp(text: string, what: string, example: string): string {
  const id = idArgument(text);
  if (!/^[\w-]+:\S+$/.test(id) || isGlob(id) || isChatChannel(id) || isOverlong(chatChannel(id))) {
    throw new InvalidArgumentError(`Give one ${what} as its app and its id there, like ${example}.`);
  }
  if (/^telegram:(?!-?\d)/i.test(id)) throw new InvalidArgumentError("Give Telegram's number for it, not its name.");
  return id;
}

function chatArguments(text: string, earlier: string[] = []): string[] {
  const id = idInApp(text, "group", "telegram:-100500");
  if (isGroupById(id.toLowerCase()) === false) {
    throw new InvalidArgumentError("That is a private chat; the id of a Telegram group is negative.");
  }
  return [...earlier, id];
}
