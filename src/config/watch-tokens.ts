import { statSync, unwatchFile, watchFile } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Logger } from "pino";
import type { TokenEntry } from "../http/access/policy.ts";
import { loadTokens, type TokenSettings } from "./access-policy.ts";

const POLL_MS = 500;

/** Calls `apply` each time the tokens file gives other tokens than those in force. Gives a function that ends the watch. */
export function watchTokens(
  settings: TokenSettings,
  initial: readonly TokenEntry[],
  logger: Logger,
  apply: (tokens: readonly TokenEntry[]) => void,
): () => void {
  const path = settings.tokensFile;
  // A pipe, as from the shell's <(…), can be read only once.
  if (path === undefined || statSync(path, { throwIfNoEntry: false })?.isFIFO()) return () => {};

  let applied: readonly TokenEntry[] | undefined = initial;
  const reload = () => {
    try {
      const tokens = loadTokens(settings);
      if (isDeepStrictEqual(tokens, applied)) return;
      apply(tokens);
      applied = tokens;
      logger.info({ tokens: tokens.length }, "read the tokens file again");
    } catch (error) {
      // So that the log also says when the file is good again.
      applied = undefined;
      logger.error({ cause: (error as Error).message }, "the tokens file is faulty; the old tokens stay");
    }
  };
  // Polling follows the path. Events would follow the file, and miss a rename or a swapped link, as Kubernetes makes.
  watchFile(path, { interval: POLL_MS, persistent: false }, reload);
  // It may have changed while the store was opening.
  reload();
  return () => unwatchFile(path, reload);
}
