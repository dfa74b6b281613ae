import { InvalidArgumentError } from "commander";
import { canonicalId, isOverlong } from "../protocol/ids.ts";
import { LIMITS } from "../protocol/limits.ts";

/** A blank is nearly always a script's unset variable. As a target it would show a private message to everyone. */
export function idArgument(text: string): string {
  const id = canonicalId(text);
  if (id === "" || isOverlong(id)) throw new InvalidArgumentError(`It must have 1 to ${LIMITS.idChars} characters.`);
  return id;
}

export function idArguments(text: string, earlier: string[] = []): string[] {
  return [...earlier, idArgument(text)];
}
