import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { idArgument, maxCharsOption } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { EXIT, Failure, isSystemError } from "../../terminal/failure.ts";
import { examples } from "../../terminal/help.ts";
import { print, printJson, say, shellWord } from "../../terminal/output.ts";

interface BriefOptions extends ConnectionOptions {
  prompt?: string;
  promptFile?: string;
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
    .addOption(new Option("--prompt-file <path>", "read the prompt from here; - is standard input").conflicts("prompt"))
    .addOption(maxCharsOption())
    .option("--cursor-file <path>", "keep the cursor here, so that the next call knows what is new")
    .option("--no-recap", "leave out the messages before the cursor")
    .option("--json", "print {text, since, epoch, shown, omitted}")
    .addHelpText(
      "after",
      examples(
        'ccw brief grocery-agent --prompt "Order the groceries" --max-chars 2000',
        "echo Order the groceries | ccw brief grocery-agent --prompt-file -",
        "ccw brief grocery-agent --cursor-file ~/.cache/ccw/cursors.json --timeout 1s || true",
      ),
    )
    .action(async (agentId: string, options: BriefOptions) => {
      const { promptFile, maxChars, recap, cursorFile } = options;
      if (cursorFile === "") throw new Failure("--cursor-file is empty; give a path", EXIT.usage);
      if (promptFile === "") throw new Failure("--prompt-file is empty; give a path", EXIT.usage);
      // A host's turn may be waiting for this.
      const client = connect(options, { retryRateLimited: false });
      const prompt = promptFile ? await readPrompt(promptFile) : options.prompt;
      const cursors = cursorFile ? new (await import("../cursor-file.ts")).CursorFile(cursorFile) : undefined;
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
      await cursors?.write(agentId, { since: briefing.since, epoch: briefing.epoch });
    });
}

/** A prompt only steers the choice, so a bad byte in it must not cost the turn its briefing. */
async function readPrompt(path: string): Promise<string> {
  try {
    const bytes = await (path === "-" ? buffer(process.stdin) : readFile(path));
    const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
    return legacyHookDecode(bytes);
  } catch (error) {
    throw isSystemError(error) ? new Failure(`cannot read --prompt-file ${path} (${error.code})`) : error;
  }
}
