import { Argument, type Command, Option } from "commander";
import type { Host } from "../../hosts/coding/adapters/host.ts";
import { HOST_NAMES, hostNamed } from "../../hosts/coding/adapters/hosts.ts";
import { idArgument, teamArgument } from "../../terminal/arguments.ts";
import { urlOption } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";

const hostArgument = (name = "<host>") => new Argument(name, "the coding agent").choices(HOST_NAMES);

export function addHostSetup(program: Command): void {
  program
    .command("setup")
    .description("connect a coding agent in this repository, or in this folder alone; safe to run again")
    .addArgument(hostArgument())
    .argument("[agent]", "connect only this folder, as this agent", idArgument)
    .option("--team <channel>", "connect every worktree of this repository, each as an agent of its own", teamArgument)
    .option("--wake", "with --team: let a request start a run, which spends money with nobody watching")
    .addOption(urlOption())
    .option("-y, --yes", "do not ask first; needed without a terminal")
    .option("--remove", "undo it, for the team if this repository is in one")
    .addHelpText("after", "\nCCW_AGENT, where the host starts, makes it another agent. Codex does not take it.")
    .addHelpText("after", examples("ccw setup codex --team shop --wake", "ccw setup claude-code reviewer"))
    .action(async (hostName: string, agentId: string | undefined, options, command: Command) => {
      const { setUp } = await import("../../hosts/coding/setup/setup.ts");
      const isUrlGiven = command.getOptionValueSource("url") !== "default";
      await setUp(hostNamed(hostName) as Host, { ...options, agentId, isUrlGiven });
    });
}

export function addMcp(program: Command): void {
  withLinkOptions(program.command("mcp"))
    .description("serve channel_read and channel_post over standard input and output, as this folder's agent")
    .addArgument(hostArgument("[host]"))
    .addHelpText("after", examples("ccw mcp codex", "ccw mcp --agent reviewer"))
    .action(async (hostName: string | undefined, options) => {
      const { serveTools } = await import("../../hosts/coding/mcp.ts");
      serveTools(hostNamed(hostName), options);
    });
}

/** Only its help: the entry point runs a hook without loading the command line. */
export function addHookHelp(program: Command): void {
  withLinkOptions(program.command("hook"))
    .description("what a coding agent runs at each step, with the event on standard input; it never fails a turn")
    .addArgument(hostArgument())
    .addHelpText("after", examples("ccw hook claude-code --agent reviewer < event.json"));
}

function withLinkOptions(command: Command): Command {
  return command
    .option("--agent <id>", "the agent, instead of the worktree's own; CCW_AGENT overrides it", idArgument)
    .addOption(urlOption())
    .addOption(new Option("--team").hideHelp())
    .addOption(new Option("--folder <path>").hideHelp());
}
