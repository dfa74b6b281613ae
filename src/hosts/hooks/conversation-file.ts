import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { digest } from "../../turn/digest.ts";
import type { Conversation } from "./conversation.ts";
import { HOOK_MS } from "./hosts.ts";

const KEPT_MS = 30 * 86_400_000;
const RETRY_MS = 25;

export interface ConversationFile {
  conversation: Conversation;
  /** Saves the conversation as it now is, and lets the next hook call have it. */
  close(): Promise<void>;
}

/** Locks it, because a host runs the hooks of parallel tool calls at once. */
export async function openConversation(...ids: string[]): Promise<ConversationFile> {
  const folder = join(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "ccw/hooks");
  const path = join(folder, `${digest(...ids)}.json`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const retries = { retries: HOOK_MS.service / RETRY_MS, minTimeout: RETRY_MS, factor: 1 };
  const unlock = await lock(path, { realpath: false, stale: HOOK_MS.process, retries });
  const saved = read(path);
  if (!saved) removeOld(folder);
  // Without a record, nothing says that the host still holds what the service believes it was shown.
  const conversation = saved ?? { fresh: true };
  return {
    conversation,
    async close() {
      writeFileSync(path, JSON.stringify(conversation));
      await unlock();
    },
  };
}

function read(path: string): Conversation | undefined {
  try {
    return { ...JSON.parse(readFileSync(path, "utf8")) };
  } catch {
    return undefined;
  }
}

function removeOld(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const changedMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changedMs > KEPT_MS) rmSync(path, { force: true, recursive: true });
  }
}
