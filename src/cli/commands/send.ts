import { constants } from "node:os";
import type { Command } from "commander";
import { idArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { asFailure, EXIT, Failure } from "../../terminal/failure.ts";
import { examples } from "../../terminal/help.ts";
import { clearProgress, print, printJson } from "../../terminal/output.ts";
import { addMessageOptions, type MessageOptions, messageFields } from "../message-options.ts";

interface SendOptions extends ConnectionOptions, MessageOptions {
  from?: string;
  correlation?: string;
  file?: string;
  json?: boolean;
}

export function addSend(program: Command): void {
  const command = clientCommand(program, "send", 30)
    .description("post one message, or Qhorus events as JSON or JSON Lines from a file or standard input")
    .argument("[channel]", "the channel's id, not its name", idArgument)
    .argument("[text]", "the message's content")
    .option("--from <sender>", "who says it; needed with a channel and a text", idArgument);
  addMessageOptions(command)
    .option("--correlation <id>", "ties a request to its answers: give both the same id", idArgument)
    .option("--file <path>", "events of any number; - is standard input")
    .option("--json", "print what was sent as JSON, with a single message's number; also after a failure")
    .addHelpText(
      "after",
      examples(
        'ccw send household/observe "The budget is used up." --from finance-agent',
        'ccw send household/work "Order milk." --from planner --type COMMAND --to grocery-agent',
        'ccw send household/observe "No orders until January." --from finance-agent --pin 7d',
        'ccw send household/observe "Small orders are fine." --from finance-agent --replaces 3',
        "ccw send --file events.jsonl",
        "tail -f events.jsonl | ccw send",
      ),
    )
    .action(send);
}

async function send(channelId: string | undefined, content: string | undefined, options: SendOptions): Promise<void> {
  const fields = singleMessage(channelId, content, options);
  const client = connect(options);
  const { interrupt, release } = catchSignals();
  // Loaded here because the schemas behind the checks would slow the start of every other command.
  const [{ inBatches }, { outgoing }, { readInput }, { Upload }] = await Promise.all([
    import("../send/batches.ts"),
    import("../send/event-reader.ts"),
    import("../send/input.ts"),
    import("../send/upload.ts"),
  ]);
  const upload = new Upload(client, interrupt, !fields);
  const closeInput = new AbortController();
  interrupt.addEventListener("abort", () => closeInput.abort());
  let failure: Failure | undefined;
  try {
    const batches = fields ? [[outgoing(fields, 1)]] : inBatches(readInput(options.file ?? "-", closeInput.signal));
    for await (const batch of batches) await upload.post(batch);
  } catch (error) {
    failure = asFailure(interrupt.aborted ? interrupt.reason : error);
    process.exitCode = failure.exitCode;
  } finally {
    closeInput.abort();
    release();
    clearProgress();
  }
  upload.reportUnshownWarnings();
  if (options.json) await printJson({ ...upload.receipt, error: failure?.message ?? null });
  if (failure)
    throw new Failure(`${failure.message.replace(/[^.?]$/, "$&.")} ${upload.describeStop()}`, failure.exitCode);
  if (!options.json) await print(upload.describeDone());
}

/** Gives undefined where the messages come from a file or standard input. */
function singleMessage(channelId: string | undefined, content: string | undefined, options: SendOptions) {
  const { from, type, to, pin, replaces, correlation, file } = options;
  const misuse = (message: string) => new Failure(message, EXIT.usage);
  if (channelId === undefined) {
    if (from ?? type ?? to ?? pin ?? replaces ?? correlation) {
      throw misuse("options such as --from, --to and --pin go with CHANNEL TEXT; a file's events carry their own");
    }
    if (file === "") throw misuse("--file is empty; give a path");
    if (file === undefined && process.stdin.isTTY)
      throw misuse("give CHANNEL TEXT --from SENDER, or --file, or pipe events in");
    return undefined;
  }
  if (file !== undefined) throw misuse("give either CHANNEL TEXT or --file, not both");
  if (content === undefined)
    throw misuse("the text is missing: ccw send CHANNEL TEXT --from SENDER, or ccw send --file PATH");
  if (from === undefined) throw misuse("--from is missing: say who sends the message");
  const fields = { ...messageFields(options), messageType: type ?? "STATUS", correlationId: correlation };
  return { channelId, content, senderId: from, ...fields };
}

function catchSignals(): { interrupt: AbortSignal; release(): void } {
  const interrupt = new AbortController();
  const abort = (name: NodeJS.Signals) => interrupt.abort(new Failure("interrupted", 128 + constants.signals[name]));
  process.on("SIGINT", abort).on("SIGTERM", abort);
  return { interrupt: interrupt.signal, release: () => process.off("SIGINT", abort).off("SIGTERM", abort) };
}
