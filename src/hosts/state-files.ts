import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Where ccw keeps what it knows of this machine's hosts. Released hooks fixed the place, on every platform. */
export function statePath(...names: string[]): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "ccw", ...names);
}

/** Empty for a file that is missing or cannot be read. */
export function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** A damaged file counts as a missing one. */
export function readState<State extends object>(path: string): State | undefined {
  try {
    return { ...JSON.parse(textOf(path)) };
  } catch {
    return undefined;
  }
}
