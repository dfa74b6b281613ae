import { digest } from "../../../turn/digest.ts";
import {
  confirmAnswer,
  type Delivered,
  type Delivery,
  deliver,
  dropPending,
  forget,
  type Occasion,
  type SessionTurns,
} from "../../delivery/delivery.ts";
import type { Host, Moment } from "../adapters/host.ts";

/** What the hook remembers of one session between two of its calls. It holds no message and no prompt. */
export interface Conversation extends Delivery {
  /** The last text waits in a tool's result, and no request has taken it to the model. */
  isQueued?: boolean;
  isStopped?: boolean;
  /** How many are running whose events cannot be told from the session's own. */
  subAgents?: number;
  /** The paths that tools have read or changed, and of which the service has yet to hear. */
  paths?: string[];
  changed?: string[];
  /** The digest of the last compaction's summary. */
  summary?: string;
  /** The process that may wait for a wake. */
  waiter?: number;
}

/** All that a moment may need. */
export interface Surroundings {
  host: Host;
  turns: SessionTurns;
  wasBriefed: boolean;
  /** Gives the prompt for a request that waits, if this agent is to take those up. */
  askForWake(): Promise<string | undefined>;
}

export interface Outcome extends Delivered {
  /** The text is the prompt with which a finished run goes on. */
  goesOn?: boolean;
}

/** A summary that is new shows a compaction. */
export function noteSummary(state: Conversation, summary: string | undefined): void {
  if (summary === undefined || state.subAgents || digest(summary) === state.summary) return;
  state.summary = digest(summary);
  forget(state);
}

/** Applies one moment. */
export async function advance(state: Conversation, moment: Moment, around: Surroundings): Promise<Outcome | undefined> {
  const { isQueued, isStopped, subAgents = 0 } = state;
  const set = (change: Conversation) => void Object.assign(state, change);
  switch (moment) {
    case "opened":
      return set({ isStopped: true });
    case "forgot":
      return void forget(state);
    case "compacted":
      forget(state);
      // In the middle of a run the model goes on at once, with no prompt to carry the text.
      return isStopped ? undefined : inject(state, "run", around);
    case "prompted":
      set({ isQueued: false, isStopped: false, subAgents: 0 });
      return inject(state, "prompt", around);
    case "requested":
      return subAgents > 0 ? undefined : set({ isQueued: false });
    case "answered":
      return isQueued || subAgents > 0 ? undefined : void (await confirmAnswer(state, around.turns));
    case "toolReturned":
      set({ isStopped: false });
      return subAgents > 0 ? undefined : inject(state, "run", around);
    case "finished":
      return goOn(state, around);
    case "stopped":
      await reportLastChanges(state, around);
      return set({ isStopped: true });
    case "closed":
      return set({ waiter: undefined });
    case "delegated":
    case "resumed":
      return set({ subAgents: Math.max(0, subAgents + (moment === "delegated" ? 1 : -1)) });
  }
}

async function inject(state: Conversation, at: Occasion["at"], { turns, wasBriefed }: Surroundings): Promise<Outcome> {
  const delivered = await deliver(state, turns, { at, keepsTexts: true, wasBriefed });
  if (at === "run" && delivered.text) state.isQueued = true;
  return delivered;
}

async function goOn(state: Conversation, around: Surroundings): Promise<Outcome | undefined> {
  const prompt = await around.askForWake();
  if (!prompt) return undefined;
  if (around.host.goOn?.isPrompt) return { text: prompt, goesOn: true };
  const { text, error } = await inject(state, "prompt", around);
  return { text: `${prompt}\n\n${text}`.trim(), error, goesOn: true };
}

/** Teammates must hear of changes that no turn carried. This turn reaches no model, and so is never confirmed. */
async function reportLastChanges(state: Conversation, around: Surroundings): Promise<void> {
  if (!state.changed?.length) return;
  dropPending(state);
  await around.turns.take({ quiet: true }).catch(() => {});
}
