import type { TurnRequest } from "../../../protocol/types.ts";
import { oneLine, say } from "../../../terminal/output.ts";
import { dropPending, type SessionTurns } from "../../delivery/delivery.ts";
import { HOOK_MS } from "../adapters/host.ts";
import { type HookCall, remainingMs } from "./call.ts";
import { advance, type Conversation, noteSummary, type Outcome, type Surroundings } from "./conversation.ts";
import { type ConversationFile, openConversation } from "./conversation-file.ts";
import { Membership } from "./membership.ts";
import { notePaths } from "./paths.ts";
import { type Service, serviceOf } from "./service.ts";

/** Far more than is matched, and far less than the service refuses. */
const PROMPT_CHARS = 200_000;

/** Moves the session on by one event of its host, and prints what the host is to do. */
export async function handleEvent(call: HookCall): Promise<void> {
  const { host, input, link, session } = call;
  const moments = host.events[input.hook_event_name]?.moments(input) ?? [];
  if (moments.length === 0) return;
  const isPrompt = moments.includes("prompted");
  const service = serviceOf(link, AbortSignal.timeout(remainingMs(HOOK_MS.service)));
  const membership = new Membership(link, service);
  // A session that nobody has prompted yet can then be asked. If this fails, the first turn tries again.
  if (moments.includes("opened")) await membership.joinOnce().catch(() => {});

  const { conversation, close } = await openConversation(call).catch((error) => withoutMemory(error, isPrompt));
  const around: Surroundings = {
    host,
    turns: turnsOf(call, conversation, service, membership, isPrompt),
    wasBriefed: membership.wasBriefed,
    askForWake: async () =>
      link.team?.wake ? (await service.wake({ session }).catch(() => undefined))?.text : undefined,
  };
  try {
    notePaths(conversation, call);
    noteSummary(conversation, host.summaryIn?.(input));
    let outcome: Outcome | undefined;
    // An outcome is the last word: a run that goes on has not stopped.
    for (const moment of moments) outcome ??= await advance(conversation, moment, around);
    // Gemini CLI shows standard error to the person, for whom once a prompt is enough.
    if (outcome?.error && isPrompt && !membership.wasBriefed) say(outcome.error.message);
    await answerHost(call, outcome ?? { text: "" }, membership.notice);
  } catch (error) {
    dropPending(conversation);
    throw error;
  } finally {
    await close();
  }
}

function turnsOf(
  { input, session, isSubAgent }: HookCall,
  state: Conversation,
  service: Service,
  membership: Membership,
  isPrompt: boolean,
): SessionTurns {
  return {
    confirm: service.confirm,
    async take(position) {
      // The default maxChars is within the 10,000 characters beyond which Claude Code gives the model only a preview.
      const request: TurnRequest = {
        ...position,
        session,
        prompt: (isPrompt ? input.prompt?.slice(0, PROMPT_CHARS) : state.paths?.join("\n")) || undefined,
        files: state.changed?.length ? state.changed : undefined,
        subagent: isSubAgent || undefined,
        recap: false,
        tools: true,
      };
      await membership.joinOnce();
      let turn = await service.turn(request);
      if (isPrompt && !turn.text && (await membership.rejoin())) turn = await service.turn(request);
      Object.assign(state, { paths: undefined, changed: undefined });
      if (turn.text) membership.noteBriefing();
      return turn;
    },
  };
}

/** Where no file can be kept, each prompt still gets every message. */
function withoutMemory(error: Error, isPrompt: boolean): ConversationFile {
  if (!isPrompt) throw error;
  say(error.message);
  return { conversation: { fresh: true }, close: async () => {} };
}

async function answerHost({ host, input }: HookCall, { text, error, goesOn }: Outcome, notice?: string): Promise<void> {
  const line = text && error ? `the agent goes on without its channels: ${error.message}` : notice;
  if (!text && !line) return;
  const context = { hookEventName: input.hook_event_name, additionalContext: host.escape?.(text) ?? text };
  const output = JSON.stringify({
    systemMessage: line && `ccw: ${oneLine(line)}`,
    ...(goesOn ? { decision: host.goOn?.decision, reason: text } : text && { hookSpecificOutput: context }),
  });
  await new Promise<void>((resolve, reject) =>
    process.stdout.write(output, (fault) => (fault ? reject(fault) : resolve())),
  );
}
