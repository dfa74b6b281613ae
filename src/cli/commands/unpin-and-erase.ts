import type { Command } from "commander";
import { seqArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";
import { print, printJson } from "../../terminal/output.ts";

const WAYS = [
  { name: "unpin", description: "lift anyone's pin or rule; the message stays", outcome: "is no longer pinned" },
  { name: "erase", description: "erase one message for good, from the history too", outcome: "is erased" },
] as const;

export function addUnpinAndErase(program: Command): void {
  for (const { name, description, outcome } of WAYS) {
    clientCommand(program, name, 30)
      .description(description)
      .argument("<number>", "the message's number, as status and tail show it", seqArgument)
      .option("--json", "print {windowSeq}")
      .addHelpText("after", examples(`ccw ${name} 12`))
      .action(async (windowSeq: number, options: ConnectionOptions & { json?: boolean }) => {
        await connect(options)[name](windowSeq);
        await (options.json ? printJson({ windowSeq }) : print(`Message #${windowSeq} ${outcome}.`));
      });
  }
}
