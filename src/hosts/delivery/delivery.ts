// The loop that every host runs: take a turn, hand its text over, and confirm it once the model has answered.
// Whatever fails, the state is left so that messages may repeat and none is skipped.
import { CLOSING, OPENING } from "../../briefing/text/frame.ts";
import type { Turn, TurnRequest } from "../../protocol/types.ts";

export const UNAVAILABLE = [
  OPENING,
  "[unavailable] Your channels cannot be reached, so warnings from other agents may be missing.",
  CLOSING,
].join("\n");

/** What a host remembers of one session. It is plain JSON and holds no text. The hooks store it, so its names are a format. */
export interface Delivery {
  /** The last turn that the session was given. */
  after?: string;
  /** That turn is with the host, and the model has not answered since. */
  isPending?: boolean;
  /** A turn that the model answered, of which the service may not know yet. */
  answered?: string;
  /** The host has dropped the texts, and the service has yet to hear of it. */
  fresh?: boolean;
  /** The store could not record the last text, so another turn would only repeat it. */
  isUnrecorded?: boolean;
  /** How far `[unavailable]` has come in this outage. */
  outage?: "pending" | "told";
}

/** The service, as one session of one agent. */
export interface SessionTurns {
  take(request: Pick<TurnRequest, "after" | "fresh" | "quiet">): Promise<Pick<Turn, "turnId" | "text">>;
  confirm(turnId: string): Promise<void>;
}

export interface Occasion {
  /** A prompt begins a run. In a run, the text goes with a tool's result. */
  at: "prompt" | "run";
  /** The model still has the earlier texts, so silence tells it that nothing has changed. */
  keepsTexts: boolean;
  /** The agent has had a briefing, in any session, and so counts on being warned. */
  wasBriefed: boolean;
}

export interface Delivered {
  /** For the model. Empty when there is nothing to say. */
  text: string;
  /** Why there was no turn. */
  error?: Error;
}

/** Gives the text to hand to the model now. It never rejects. */
export async function deliver(state: Delivery, turns: SessionTurns, occasion: Occasion): Promise<Delivered> {
  // A text that is still pending at a prompt was refused or interrupted, so this run's answer is no evidence for it.
  if (occasion.at === "prompt") dropPending(state);
  // In a run, it came with another tool call of the same answer.
  else if (state.isPending || state.isUnrecorded) return { text: "" };

  const isQuiet = occasion.at === "run" || occasion.keepsTexts;
  await sendConfirmation(state, turns);
  try {
    // A model that was told of an outage is also told that it is over.
    return { text: await take(state, turns, isQuiet && !state.outage) };
  } catch (error) {
    const isNews = (occasion.wasBriefed || state.after !== undefined) && !(isQuiet && state.outage);
    if (isNews) state.outage = "pending";
    return { text: isNews ? UNAVAILABLE : "", error: error as Error };
  }
}

/** The model has answered, and so got what was pending. A failure is given back, and tried again before the next turn. */
export function confirmAnswer(state: Delivery, turns: SessionTurns): Promise<Error | undefined> {
  if (state.isPending) Object.assign(state, { isPending: false, answered: state.after });
  if (state.outage) state.outage = "told";
  return sendConfirmation(state, turns);
}

/** The last text did not reach the model. */
export function dropPending(state: Delivery): void {
  state.isPending = false;
  if (state.outage === "pending") state.outage = undefined;
}

/** The host has dropped every text, as after clearing or compacting. */
export function forget(state: Delivery): void {
  Object.assign(state, { fresh: true, isPending: false, isUnrecorded: false, outage: undefined });
}

async function take(state: Delivery, turns: SessionTurns, quiet: boolean): Promise<string> {
  const { after, fresh } = state;
  // Cleared first, so that a `forget` during the request is not lost.
  state.fresh = false;
  try {
    const { turnId, text } = await turns.take({ after, fresh, quiet });
    state.outage = undefined;
    state.isUnrecorded = turnId === null && text !== "";
    // A store that could not record the turn may not have recorded the reset either.
    if (state.isUnrecorded) state.fresh ||= fresh;
    if (turnId !== null) Object.assign(state, { after: turnId, isPending: true, answered: undefined });
    return text;
  } catch (error) {
    state.fresh ||= fresh;
    throw error;
  }
}

async function sendConfirmation(state: Delivery, turns: SessionTurns): Promise<Error | undefined> {
  const turnId = state.answered;
  if (turnId === undefined) return undefined;
  try {
    await turns.confirm(turnId);
  } catch (error) {
    // A service that has forgotten the turn will never take it.
    if ((error as { status?: number }).status !== 404) return error as Error;
  }
  if (state.answered === turnId) state.answered = undefined;
  return undefined;
}
