import { InvalidArgumentError, Option } from "commander";
import { wholeNumber } from "../config/values.ts";
import { parseDuration } from "../protocol/duration.ts";
import { canonicalId, isOverlong } from "../protocol/ids.ts";
import { LIMITS } from "../protocol/limits.ts";
import { isChatChannel } from "../protocol/speaking.ts";

/** A blank is nearly always a script's unset variable. As a target it would show a private message to everyone. */
export function idArgument(text: string): string {
  const id = canonicalId(text);
  return id === "" || isOverlong(id) ? refuse(`It must have 1 to ${LIMITS.idChars} characters.`) : id;
}

export function idArguments(text: string, earlier: string[] = []): string[] {
  return [...earlier, idArgument(text)];
}

/** Outsiders hear a group chat's channel, so it cannot be a team's. */
export function teamArgument(text: string): string {
  const channelId = idArgument(text);
  return isChatChannel(channelId) ? refuse("That is a group chat's channel; use --share-chat on OpenClaw.") : channelId;
}

export function numberArgument(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = max === Number.MAX_SAFE_INTEGER ? `${min} up` : `${min} to ${max}`;
  return (text) => wholeNumber(min, max)(text) ?? refuse(`Give a whole number from ${range}.`);
}

/** A message's number, also as it is printed: #12. */
export function seqArgument(text: string): number {
  return numberArgument(1)(text.replace(/^#/, ""));
}

/** Gives milliseconds. */
export function durationArgument(longestMs: number, samples: string): (text: string) => number {
  return (text) => {
    const ms = parseDuration(text);
    return ms !== undefined && ms <= longestMs ? ms : refuse(`Give a duration with a unit, like ${samples}.`);
  };
}

export function maxCharsOption(): Option {
  const { min, max, default: fallback } = LIMITS.briefingChars;
  return new Option("--max-chars <count>", "the longest that the text may be")
    .argParser(numberArgument(min, max))
    .default(fallback);
}

function refuse(advice: string): never {
  throw new InvalidArgumentError(advice);
}
