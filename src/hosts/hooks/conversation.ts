import type { Turn, TurnRequest } from "../../protocol/types.ts";
import type { Moment } from "./host.ts";

/** What the hook remembers of one session between two of its calls. It holds no text. */
export interface Conversation {
  /** The last turn that it was given. */
  after?: string;
  /** That turn is with the host, and the model has not answered since. */
  isPending?: boolean;
  /** The host has dropped the text, and the service has yet to hear of it. */
  fresh?: boolean;
  isStopped?: boolean;
  /** How many are running whose events cannot be told from the session's own. */
  subAgents?: number;
}

export interface SessionTurns {
  take(request: Pick<TurnRequest, "after" | "fresh" | "quiet">): Promise<Pick<Turn, "turnId" | "text">>;
  confirm(turnId: string): Promise<void>;
}

/**
 * Applies one moment, and gives the text to inject, if any. Wherever `turns` fails, `conversation` is left so that
 * messages may repeat and none is skipped.
 */
export async function advance(conversation: Conversation, moment: Moment, turns: SessionTurns): Promise<string> {
  const { after, isPending, isStopped, subAgents = 0 } = conversation;
  const set = (change: Conversation) => Object.assign(conversation, change);
  switch (moment) {
    case "forgot":
    case "compacted":
      set({ fresh: true, isPending: false });
      // In the middle of a run the model goes on at once, with no prompt to carry the text.
      return moment === "compacted" && !isStopped ? take(conversation, turns, true) : "";
    case "prompted":
      // A turn that is still pending was refused or interrupted, so this run's answer is no evidence for it.
      set({ isPending: false, isStopped: false, subAgents: 0 });
      return take(conversation, turns, false);
    case "toolReturned":
      set({ isStopped: false });
      // With a turn pending, this is another tool call of the same answer.
      return isPending || subAgents > 0 ? "" : take(conversation, turns, true);
    case "answered":
      if (!after || !isPending || subAgents > 0) return "";
      set({ isPending: false });
      await turns.confirm(after);
      return "";
    case "stopped":
      set({ isStopped: true });
      return "";
    case "delegated":
    case "resumed":
      set({ subAgents: Math.max(0, subAgents + (moment === "delegated" ? 1 : -1)) });
      return "";
  }
}

async function take(conversation: Conversation, turns: SessionTurns, quiet: boolean): Promise<string> {
  const { turnId, text } = await turns.take({ after: conversation.after, fresh: conversation.fresh, quiet });
  // A text without an id comes from a full store, which may not have kept the reset either.
  if (turnId !== null || text === "") conversation.fresh = false;
  if (turnId !== null) Object.assign(conversation, { after: turnId, isPending: true });
  return text;
}
