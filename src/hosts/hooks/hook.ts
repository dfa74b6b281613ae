// A host runs this at every step of an agent, so it is built as one file and loads nothing of the command line.
import { text as readText } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { DEFAULT_URL, givenToken } from "../../terminal/environment.ts";
import { say } from "../../terminal/output.ts";
import { advance } from "./conversation.ts";
import { type ConversationFile, openConversation } from "./conversation-file.ts";
import type { HookInput, Moment } from "./host.ts";
import { HOOK_MS, HOSTS } from "./hosts.ts";
import { turnsOf } from "./service.ts";

/** Far more than is matched, and far less than the service refuses. */
const PROMPT_CHARS = 200_000;

/** Ends the process, and always with 0: another code would show as an error, or even block the prompt. */
export async function runHook(args: string[]): Promise<never> {
  const end = () => process.exit(0);
  setTimeout(end, remainingMs(HOOK_MS.process));
  process.on("uncaughtException", end);
  await handleEvent(args).catch(report);
  return end();
}

async function handleEvent(args: string[]): Promise<void> {
  const { host, agentId, url } = readArguments(args);
  const input = parseInput(await readText(process.stdin));
  const moments = host.events[input.hook_event_name]?.moments(input) ?? [];
  if (moments.length === 0) return;

  const session = input.agent_id ? `${input.session_id}/${input.agent_id}` : input.session_id;
  const access = { url, token: givenToken(), agentId, signal: AbortSignal.timeout(remainingMs(HOOK_MS.service)) };
  const turns = turnsOf(access, session, input.prompt?.slice(0, PROMPT_CHARS));
  const { conversation, close } = await openConversation(agentId, session).catch(withoutMemory(moments));
  try {
    for (const moment of moments) {
      // Gemini CLI shows standard error to the user, for whom once a prompt is enough.
      const text = await advance(conversation, moment, turns).catch(moment === "prompted" ? report : () => {});
      if (text) await inject(input, host.escape?.(text) ?? text);
    }
  } catch (error) {
    conversation.isPending = false;
    throw error;
  } finally {
    await close();
  }
}

function readArguments(args: string[]) {
  const options = { agent: { type: "string" }, url: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const host = HOSTS.get(positionals[0] ?? "");
  const agentId = process.env.CCW_AGENT || values.agent;
  if (!host || !agentId) throw new Error(`usage: ccw hook ${[...HOSTS.keys()].join("|")} --agent <id> [--url <url>]`);
  return { host, agentId, url: values.url ?? (process.env.CCW_URL || DEFAULT_URL) };
}

function parseInput(text: string): HookInput {
  try {
    const input = JSON.parse(text);
    if (typeof input.session_id === "string") return input;
  } catch {
    // Its message would quote the prompt.
  }
  throw new Error("standard input is not a host's event, with a session_id");
}

/** Where no file can be kept, each prompt still gets every message. */
function withoutMemory(moments: Moment[]) {
  return (error: Error): ConversationFile => {
    if (!moments.includes("prompted")) throw error;
    report(error);
    return { conversation: { fresh: true }, close: async () => {} };
  };
}

function inject({ hook_event_name: hookEventName }: HookInput, additionalContext: string): Promise<void> {
  const output = JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } });
  return new Promise((resolve, reject) => process.stdout.write(output, (error) => (error ? reject(error) : resolve())));
}

/** Counted from the start of the process, as the host counts. */
function remainingMs(limitMs: number): number {
  return Math.max(0, Math.round(limitMs - process.uptime() * 1000));
}

function report(error: Error): void {
  say(error.message);
}
