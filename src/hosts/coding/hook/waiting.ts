import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../../protocol/limits.ts";
import { readState } from "../../state-files.ts";
import { HOOK_MS } from "../adapters/host.ts";
import { linkOf } from "../folder/link.ts";
import type { HookCall } from "./call.ts";
import type { Conversation } from "./conversation.ts";
import { conversationPath, openConversation } from "./conversation-file.ts";
import { serviceOf } from "./service.ts";

/** How often the session is looked at. A run that nobody attends has ended before the first look. */
const LOOK_MS = 1000;
const RETRY_MS = 5000;
const WAIT_MS = LIMITS.waitMs / 2;

/**
 * Waits in the background while a session is idle, and wakes it when the service says so. It ends with the session or its
 * host, or when a later waiter takes its place. Gives the exit code.
 */
export async function waitForWake(call: HookCall): Promise<number> {
  const { host, input, folder, link, session, isSubAgent } = call;
  const waking = host.idleWaking;
  if (!waking || waking.canWait?.() === false || !link.team?.wake || isSubAgent) return 0;
  const hostPid = process.ppid;
  const file = await openConversation(call);
  file.conversation.waiter = process.pid;
  await file.close();

  let asking = new AbortController();
  let isIdle = false;
  const look = () => {
    // A file that is being written reads as none.
    const { waiter = 0, isStopped = false } = readState<Conversation>(conversationPath(call)) ?? {
      waiter: process.pid,
    };
    if (waiter !== process.pid || !isRunning(hostPid)) process.exit(0);
    // During a run the other hook brings the messages, and takes up requests at its end.
    isIdle = isStopped;
    if (!isIdle) asking.abort();
  };
  setInterval(look, LOOK_MS);

  for (;;) {
    await sleep(LOOK_MS);
    if (!isIdle) continue;
    asking = new AbortController();
    const timeout = setTimeout(() => asking.abort(), WAIT_MS + HOOK_MS.service);
    const asked = serviceOf(link, asking.signal).wake({ session, waitMs: WAIT_MS });
    const wake = await asked.catch(() => sleep(asking.signal.aborted ? 0 : RETRY_MS, undefined));
    clearTimeout(timeout);
    if (!linkOf(host, { team: true }, folder)?.team?.wake) return 0;
    if (wake?.text) return waking.wake(wake.text, input.session_id);
  }
}

function isRunning(pid: number): boolean {
  try {
    // Windows does not give an orphan another parent.
    return process.ppid === pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}
