import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { asFailure, EXIT, EXIT_HELP } from "../terminal/failure.ts";
import { examples } from "../terminal/help.ts";
import { say } from "../terminal/output.ts";
import { addAssociate } from "./commands/associate.ts";
import { addBrief } from "./commands/brief.ts";
import { addHookHelp, addHostSetup, addMcp } from "./commands/coding-hosts.ts";
import { addDissociate } from "./commands/dissociate.ts";
import { addDoctor } from "./commands/doctor.ts";
import { addHistory } from "./commands/history.ts";
import { addOpenClawSetup } from "./commands/openclaw-setup.ts";
import { addPost } from "./commands/post.ts";
import { addSearch } from "./commands/search.ts";
import { addSend } from "./commands/send.ts";
import { addServe } from "./commands/serve.ts";
import { addStart, addStop } from "./commands/start-and-stop.ts";
import { addStatus } from "./commands/status.ts";
import { addTail } from "./commands/tail.ts";
import { addUnpinAndErase } from "./commands/unpin-and-erase.ts";
import { useKnownUrl } from "./default-url.ts";

const { version, description } = createRequire(import.meta.url)("../../package.json");

const COMMANDS = [
  addServe,
  addStart,
  addStop,
  addAssociate,
  addDissociate,
  addSend,
  addPost,
  addStatus,
  addUnpinAndErase,
  addBrief,
  addHistory,
  addSearch,
  addTail,
  addDoctor,
  addOpenClawSetup,
  addHostSetup,
  addMcp,
  addHookHelp,
];

/** Runs one command line. A failure is one line on standard error, and `process.exitCode`. */
export async function run(args: string[]): Promise<void> {
  const program = new Command("ccw")
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .hook("preAction", (_, command) => useKnownUrl(command))
    .configureOutput({ outputError: (text) => say(usageFault(text)) })
    .addHelpText("after", examples("ccw serve --demo", "ccw brief grocery-agent", "ccw help send"))
    .addHelpText("afterAll", `\n${EXIT_HELP}`);
  for (const add of COMMANDS) add(program);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
    } else {
      const failure = asFailure(error);
      say(failure.message);
      process.exitCode = failure.exitCode;
    }
  }
}

/** Commander repeats an unknown option whole, and the value in `--token=…` would be a secret. */
function usageFault(text: string): string {
  if (/unknown option '--token/.test(text)) return "there is no option for a token; set CCW_TOKEN";
  return text
    .replace(/^error: /, "")
    .replace(/(unknown option '[^=\s]*)=.*'/s, "$1'")
    .trim();
}
