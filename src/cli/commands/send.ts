import { constants } from "node:os";
import type { Command } from "commander";
import { idArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { asFailure, EXIT, Failure } from "../../terminal/failure.ts";
import { examples } from "../../terminal/help.ts";
import { clearProgress, print, printJson, say } from "../../terminal/output.ts";
import { addMessageOptions } from "../message-options.ts";
import { type TypedOptions, typedMessage, whyUnread } from "../send/typed-message.ts";

interface SendOptions extends ConnectionOptions, TypedOptions {
  file?: string;
  json?: boolean;
}

export function addSend(program: Command): void {
  const command = clientCommand(program, "send", 30)
    .description("post one message as yourself, or Qhorus events as JSON or JSON Lines from a file or standard input")
    .argument("[channel]", "the channel's id, not its name", idArgument)
    .argument("[text]", "the message's content")
    .option("--from <sender>", "say it as this sender, and not as a person", idArgument);
  addMessageOptions(command)
    .option("--correlation <id>", "ties a request to its answers: give both the same id", idArgument)
    .option("--file <path>", "events of any number; - is standard input")
    .option("--json", "print what was sent as JSON, with a single message's number; also after a failure")
    .addHelpText(
      "after",
      examples(
        'ccw send household "Order milk." --type COMMAND --to grocery',
        'ccw send household "Never order from outside the EU." --pin forever',
        'ccw send household "Yes, go ahead." --reply-to 12',
        'ccw send household "Small orders are fine." --from finance --replaces 3',
        "ccw send --file events.jsonl",
        "tail -f events.jsonl | ccw send",
      ),
    )
    .action(send);
}

async function send(channelId: string | undefined, content: string | undefined, options: SendOptions): Promise<void> {
  refuseMisuse(channelId, content, options);
  const client = connect(options);
  const fields =
    channelId && content !== undefined ? await typedMessage(client, channelId, content, options) : undefined;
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
  const { windowSeq } = upload.receipt;
  const unread = fields?.actorType && windowSeq && (await whyUnread(client, fields.channelId, windowSeq));
  if (unread) say(`warning: ${unread}`);
}

function refuseMisuse(channelId: string | undefined, content: string | undefined, options: SendOptions): void {
  const { from, type, to, pin, replaces, replyTo, correlation, file } = options;
  const misuse = (message: string) => new Failure(message, EXIT.usage);
  if (channelId !== undefined) {
    if (file !== undefined) throw misuse("give either CHANNEL TEXT or --file, not both");
    if (content === undefined) throw misuse("the text is missing: ccw send CHANNEL TEXT, or ccw send --file PATH");
  } else if (from ?? type ?? to ?? pin ?? replaces ?? replyTo ?? correlation) {
    throw misuse("options such as --from, --to and --pin go with CHANNEL TEXT; a file's events carry their own");
  } else if (file === "") throw misuse("--file is empty; give a path");
  else if (file === undefined && process.stdin.isTTY) throw misuse("give CHANNEL TEXT, or --file, or pipe events in");
}

function catchSignals(): { interrupt: AbortSignal; release(): void } {
  const interrupt = new AbortController();
  const abort = (name: NodeJS.Signals) => interrupt.abort(new Failure("interrupted", 128 + constants.signals[name]));
  process.on("SIGINT", abort).on("SIGTERM", abort);
  return { interrupt: interrupt.signal, release: () => process.off("SIGINT", abort).off("SIGTERM", abort) };
}
