// Kept free of libraries, since a host's hook loads it on every turn.
import { SETTINGS } from "../config/settings.ts";

export const DEFAULT_URL = `http://${SETTINGS.host.default}:${SETTINGS.port.default}`;

/** Never a flag, because any user of the machine can read a command line. */
export function givenToken(): string | undefined {
  return process.env.CCW_TOKEN?.trim() || undefined;
}
