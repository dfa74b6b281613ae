import type { ChannelClient } from "../../client/client.ts";
import { HttpError } from "../../client/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { counted, say, showProgress } from "../../terminal/output.ts";
import type { Outgoing } from "./event-reader.ts";

/** After Ctrl-C, a request on its way gets this long to answer, which leaves no doubt about it. */
const GRACE_MS = 2000;
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** What is known to have reached the service. `--json` prints it. */
interface Receipt {
  /** The first this many messages of the input. */
  sent: number;
  accepted: number;
  duplicates: number;
  ignored: number;
  /** Where the last of them starts. */
  lastLine: number | null;
  /** The batch after them, if it may have been applied. */
  unconfirmed: { count: number; firstLine: number; lastLine: number } | null;
  /** The number of a message that was given as arguments, once it is stored. */
  windowSeq?: number;
}

/** Posts batches one at a time, in order, and keeps count. */
export class Upload {
  readonly receipt: Receipt = { sent: 0, accepted: 0, duplicates: 0, ignored: 0, lastLine: null, unconfirmed: null };
  readonly #client: ChannelClient;
  readonly #interrupt: AbortSignal;
  readonly #abandon = new AbortController();
  readonly #hasLines: boolean;
  #warnings = 0;

  constructor(client: ChannelClient, interrupt: AbortSignal, hasLines: boolean) {
    this.#client = client;
    this.#interrupt = interrupt;
    this.#hasLines = hasLines;
    interrupt.addEventListener("abort", () => setTimeout(() => this.#abandon.abort(), GRACE_MS).unref());
  }

  async post(batch: Outgoing[]): Promise<void> {
    this.#interrupt.throwIfAborted();
    const { receipt } = this;
    const lines = { firstLine: batch[0]?.line ?? 0, lastLine: batch.at(-1)?.line ?? 0 };
    const events = batch.map(({ event }) => event);
    const result = await this.#client.send(events, { signal: this.#abandon.signal }).catch((error) => {
      if (mayHaveApplied(error)) receipt.unconfirmed = { count: batch.length, ...lines };
      throw error;
    });
    receipt.sent += batch.length;
    receipt.lastLine = lines.lastLine;
    if (!this.#hasLines && result.accepted === 1) receipt.windowSeq = result.currentWindowSeq;
    for (const key of ["accepted", "duplicates", "ignored"] as const) receipt[key] += result[key];

    for (const { line, warnings } of batch) {
      for (const warning of warnings) this.#warn(this.#hasLines ? `line ${line}: ${warning}` : warning);
    }
    for (const warning of result.warnings ?? []) this.#warn(warning);
    showProgress(`Sent ${counted(receipt.sent, "message")}`);
  }

  reportUnshownWarnings(): void {
    if (this.#warnings > LIMITS.warnings) say(`and ${counted(this.#warnings - LIMITS.warnings, "more warning")}`);
  }

  describeDone(): string {
    const { sent, windowSeq } = this.receipt;
    // Programs rely on this line as it is, and get the number from --json.
    const number = windowSeq && process.stdout.isTTY ? ` It is #${windowSeq}.` : "";
    return `Sent ${counted(sent, "message")}: ${this.#outcomes()}.${number}`;
  }

  describeStop(): string {
    const { sent, lastLine, unconfirmed } = this.receipt;
    if (!unconfirmed && sent === 0) return "Nothing was sent.";
    if (!this.#hasLines) return sent === 0 ? "The message may have been applied." : this.describeDone();
    const parts: string[] = [];
    if (sent > 0)
      parts.push(`Sent ${counted(sent, "message")}, through the one at line ${lastLine}: ${this.#outcomes()}.`);
    if (unconfirmed) {
      const batch = `${counted(unconfirmed.count, "message")} (lines ${unconfirmed.firstLine} to ${unconfirmed.lastLine})`;
      parts.push(`The ${sent === 0 ? "first" : "next"} ${batch} may have been applied.`);
    }
    return `${parts.join(" ")} Nothing after that was sent.`;
  }

  #outcomes(): string {
    const { accepted, duplicates, ignored } = this.receipt;
    return `${accepted} accepted, ${counted(duplicates, "duplicate")}, ${ignored} ignored`;
  }

  #warn(warning: string): void {
    if (++this.#warnings <= LIMITS.warnings) say(`warning: ${warning}`);
  }
}

/** Only a refusal, or a connection that was never made, proves that nothing was stored. */
function mayHaveApplied(error: unknown): boolean {
  if (error instanceof HttpError) return error.status >= 500;
  if (!(error instanceof Error)) return true;
  if (error.cause) return mayHaveApplied(error.cause);
  return !("code" in error && NEVER_CONNECTED.test(String(error.code)));
}
