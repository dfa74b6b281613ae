import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lock } from "proper-lockfile";
import { digest } from "../../../turn/digest.ts";
import { readState, statePath } from "../../state-files.ts";
import { HOOK_MS } from "../adapters/host.ts";
import type { HookCall } from "./call.ts";
import type { Conversation } from "./conversation.ts";

const KEPT_MS = 30 * 86_400_000;
const RETRY_MS = 25;

export interface ConversationFile {
  conversation: Conversation;
  /** Saves the conversation as it now is, and lets the next hook call have it. */
  close(): Promise<void>;
}

export const conversationPath = ({ link, session }: HookCall) =>
  statePath("hooks", `${digest(link.agentId, session)}.json`);

/** Locks it, because a host runs the hooks of parallel tool calls at once. */
export async function openConversation(call: HookCall): Promise<ConversationFile> {
  const path = conversationPath(call);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const retries = { retries: HOOK_MS.process / RETRY_MS, minTimeout: RETRY_MS, factor: 1 };
  const unlock = await lock(path, { realpath: false, stale: HOOK_MS.process, retries });
  const saved = readState<Conversation>(path);
  if (!saved) removeOld(dirname(path));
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

function removeOld(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const changedMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changedMs > KEPT_MS) rmSync(path, { force: true, recursive: true });
  }
}
