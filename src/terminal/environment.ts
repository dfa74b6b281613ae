// It imports nothing, since a host's hook loads it on every turn.

export const DEFAULT_URL = "http://127.0.0.1:8080";

/** Never a flag, because any user of the machine can read a command line. */
export function givenToken(): string | undefined {
  return process.env.CCW_TOKEN?.trim() || undefined;
}
