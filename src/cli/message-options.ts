import type { Command } from "commander";
import { FOREVER, LIMITS, LONGEST_PIN_DAYS } from "../protocol/limits.ts";
import { durationArgument, idArgument, seqArgument } from "../terminal/arguments.ts";
import { EXIT, Failure } from "../terminal/failure.ts";

const pinDuration = durationArgument(LIMITS.pinMs, `2h or 7d, up to ${LONGEST_PIN_DAYS}d`);

/** Gives `pinnedUntil`. */
function pinArgument(text: string): string {
  return text.trim().toLowerCase() === "forever" ? FOREVER : new Date(Date.now() + pinDuration(text)).toISOString();
}

/** What `send` and `post` can both say about a message. */
export interface MessageOptions {
  type?: string;
  to?: string;
  pin?: string;
  replyTo?: number;
  replaces?: number;
}

export function addMessageOptions(command: Command): Command {
  return command
    .option("--type <type>", "STATUS unless given; also QUERY, COMMAND, RESPONSE, DONE and others", idArgument)
    .option("--to <target>", "show it only to this agent, or to this tag (role:auditor)", idArgument)
    .option("--reply-to <number>", "answer this message; the type is then RESPONSE", seqArgument)
    .option("--pin <duration>", "keep it first in every briefing for this long; a person may say forever", pinArgument)
    .option("--replaces <number>", "correct the sender's earlier message, keeping its target and type", seqArgument);
}

export function messageFields({ type, to, pin, replaces }: MessageOptions, isPerson = false) {
  if (pin === FOREVER && !isPerson) {
    throw new Failure("only a person can pin forever: use ccw send without --from, or give a duration", EXIT.usage);
  }
  return { messageType: type, target: to, pinnedUntil: pin, replaces };
}
