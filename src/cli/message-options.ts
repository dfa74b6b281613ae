import type { Command } from "commander";
import { LIMITS, LONGEST_PIN_DAYS } from "../protocol/limits.ts";
import { durationArgument, idArgument, seqArgument } from "../terminal/arguments.ts";

const pinArgument = durationArgument(LIMITS.pinMs, `2h or 7d, up to ${LONGEST_PIN_DAYS}d`);

/** What `send` and `post` can both say about a message. */
export interface MessageOptions {
  type?: string;
  to?: string;
  pin?: number;
  replaces?: number;
}

export function addMessageOptions(command: Command): Command {
  return command
    .option("--type <type>", "STATUS unless given; also QUERY, COMMAND, RESPONSE, DONE and others", idArgument)
    .option("--to <target>", "show it only to this agent, or to this tag (role:auditor)", idArgument)
    .option("--pin <duration>", "keep it first in every briefing for this long", pinArgument)
    .option("--replaces <number>", "correct the sender's earlier message, which leaves the briefings", seqArgument);
}

export function messageFields({ type, to, pin, replaces }: MessageOptions) {
  const pinnedUntil = pin === undefined ? undefined : new Date(Date.now() + pin).toISOString();
  return { messageType: type, target: to, pinnedUntil, replaces };
}
