import { Argument, type Command } from "commander";
import { idArgument } from "../../terminal/arguments.ts";
import { urlOption } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";
import type { Host } from "./host.ts";
import { HOSTS } from "./hosts.ts";

const hostArgument = () => new Argument("<host>", "the coding agent").choices([...HOSTS.keys()]);

export function addHostSetup(program: Command): void {
  program
    .command("setup")
    .description("connect Claude Code or Gemini CLI in the current folder; safe to run again")
    .addArgument(hostArgument())
    .argument("<agent>", "the agent that it acts as; CCW_AGENT overrides this when the host starts", idArgument)
    .addOption(urlOption())
    .option("-y, --yes", "do not ask first; needed without a terminal")
    .option("--remove", "take the hooks and the MCP server out again")
    .addHelpText("after", examples("ccw setup claude-code reviewer", "ccw setup gemini tester --remove --yes"))
    .action(async (hostName: string, agentId: string, { url, yes, remove }, command: Command) => {
      const { setUp } = await import("./setup/setup.ts");
      const isUrlGiven = command.getOptionValueSource("url") !== "default";
      await setUp({ hostName, host: HOSTS.get(hostName) as Host, agentId, url }, { isUrlGiven, yes, remove });
    });
}

/** Only its help: the entry point runs a hook without loading the command line. */
export function addHookHelp(program: Command): void {
  program
    .command("hook")
    .description("what those hosts run at each step, with the event on standard input; always exits with 0")
    .addArgument(hostArgument())
    .option("--agent <id>", "the agent; CCW_AGENT overrides it")
    .addOption(urlOption())
    .addHelpText("after", examples("ccw hook claude-code --agent reviewer < event.json"));
}
