import { randomBytes } from "node:crypto";
import type { ChannelClient } from "../../../client/client.ts";
import { isStale, type Lineage } from "../../../protocol/cursor.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import type { ContextWindow, Cursor, Turn, TurnRequest } from "../../../protocol/types.ts";
import { viewOfWindow } from "../../../protocol/view.ts";
import { takeTurn } from "../../../turn/turn.ts";
import { withAnalysis } from "./known-messages.ts";
import type { SessionState } from "./memory.ts";

/** The service's own turn, taken in the gateway on the window route. Gives undefined where `delta` sits a turn out. */
export async function localTurn(
  client: ChannelClient,
  agentId: string,
  request: TurnRequest,
  state: SessionState,
  signal: AbortSignal,
): Promise<Turn | undefined> {
  // The whole window in both modes: a request's closing message may lie before the cursor.
  const window = await client.getContext(agentId, { limit: LIMITS.replyMessages.max, signal });
  const stored = state.local;
  const cursor = stored?.position.cursor;
  const lineage: Lineage = { epoch: window.epoch, earlierEpochs: await earlierEpochs() };
  const { channels, messages } = viewOfWindow(window);
  const view = { channels, messages: messages.map(withAnalysis), currentWindowSeq: readThrough(window, cursor) };

  const nonce = randomBytes(4).toString("hex");
  const { turn, session } = takeTurn({ agentId, request, view, lineage, stored, now: Date.now(), nonce });
  state.local = session ?? stored;
  const hasRestarted = turn.turnId !== null && cursor && isStale(cursor, lineage, view.currentWindowSeq);
  return hasRestarted && !request.recap && !request.fresh ? undefined : turn;

  /** A service that keeps its data opens a new epoch at each start, and only it knows whether a cursor still holds. */
  async function earlierEpochs(): Promise<Lineage["earlierEpochs"]> {
    if (!cursor?.epoch || cursor.epoch === window.epoch || !window.agentHasAssociation) return undefined;
    const { cursorReset, epoch } = await client.getContext(agentId, { ...cursor, limit: 1, signal });
    return cursorReset || epoch !== window.epoch ? undefined : new Map([[cursor.epoch, cursor.since]]);
  }
}

/** The Java original does not promise that its messages and its counter are of one moment, so trust what it sent. */
function readThrough(window: ContextWindow, cursor: Cursor | undefined): number {
  if (window.epoch !== null) return window.currentWindowSeq;
  const highest = Math.max(window.lastWindowSeq, window.lastEvictionWindowSeq, cursor?.since ?? 0);
  return Math.min(highest, window.currentWindowSeq);
}
