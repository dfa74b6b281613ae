import { type Command, InvalidArgumentError } from "commander";
import { wholeNumber } from "../../config/values.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { idArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { EXIT, Failure } from "../../terminal/failure.ts";
import { examples } from "../../terminal/help.ts";
import { print, printJson, say, shellWord } from "../../terminal/output.ts";
import { CursorFile } from "../cursor-file.ts";

interface BriefOptions extends ConnectionOptions {
  prompt?: string;
  maxChars: number;
  recap: boolean;
  cursorFile?: string;
  json?: boolean;
}

export function addBrief(program: Command): void {
  clientCommand(program, "brief")
    .description("print what an agent would be told; the agent's own turns are unaffected")
    .argument("<agent>", "the agent's id", idArgument)
    .option("--prompt <text>", "the turn's prompt; messages about it are preferred")
    .option("--max-chars <count>", "the longest that the text may be", parseMaxChars, LIMITS.briefingChars.default)
    .option("--cursor-file <path>", "keep the cursor here, so that the next call knows what is new")
    .option("--no-recap", "leave out the messages before the cursor")
    .option("--json", "print {text, since, epoch, shown, omitted}")
    .addHelpText(
      "after",
      examples(
        'ccw brief grocery-agent --prompt "Order the groceries" --max-chars 2000',
        "ccw brief grocery-agent --cursor-file ~/.cache/ccw/cursors.json --timeout 1s || true",
      ),
    )
    .action(async (agentId: string, options: BriefOptions) => {
      const { prompt, maxChars, recap, cursorFile } = options;
      if (cursorFile === "") throw new Failure("--cursor-file is empty; give a path", EXIT.usage);
      const client = connect(options);
      const cursors = cursorFile === undefined ? undefined : new CursorFile(cursorFile);
      const cursor = cursors?.read(agentId);
      const briefing = await client.briefing(agentId, {
        since: cursor?.since,
        epoch: cursor?.epoch,
        prompt,
        maxChars,
        recap,
      });

      if (briefing.text === "") say(`${agentId} has no channels; see: ccw doctor ${shellWord(agentId)}`);
      if (options.json) await printJson(briefing);
      else if (briefing.text !== "") await print(briefing.text);
      // Last, so that text which never got out is new again next time.
      cursors?.write(agentId, { since: briefing.since, epoch: briefing.epoch });
    });
}

function parseMaxChars(text: string): number {
  const { min, max } = LIMITS.briefingChars;
  const count = wholeNumber(min, max)(text);
  if (count === undefined) throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  return count;
}
