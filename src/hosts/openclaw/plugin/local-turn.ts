import { randomBytes } from "node:crypto";
import type { Lineage } from "../../../protocol/cursor.ts";
import { namesAgent } from "../../../protocol/ids.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import type { ContextWindow, Cursor, Turn, TurnRequest, WindowMessage } from "../../../protocol/types.ts";
import { viewOfWindow } from "../../../protocol/view.ts";
import { takeTurn } from "../../../turn/turn.ts";
import { agentIdsOf } from "./host.ts";
import { withAnalysis } from "./known-messages.ts";
import type { SessionState } from "./memory.ts";
import type { Plugin } from "./plugin.ts";

/** The service's own turn, taken in the gateway on the window route. */
export async function localTurn(
  { client, hostConfig }: Plugin,
  agentId: string,
  request: TurnRequest,
  state: SessionState,
  signal: AbortSignal,
): Promise<Turn> {
  // The whole window in both modes: a request's closing message may lie before the cursor.
  const window = await client.getContext(agentId, { limit: LIMITS.replyMessages.max, signal });
  const stored = state.local;
  const cursor = stored?.position.cursor;
  const lineage: Lineage = { epoch: window.epoch, earlierEpochs: await earlierEpochs() };
  const { channels, messages } = viewOfWindow(window);
  const agentIds = agentIdsOf(hostConfig());
  const view = {
    channels,
    messages: messages.map((message) => withAnalysis(withTrueActor(message, agentIds))),
    currentWindowSeq: readThrough(window, cursor),
  };

  const nonce = randomBytes(4).toString("hex");
  const { turn, session } = takeTurn({ agentId, request, view, lineage, stored, now: Date.now(), nonce });
  state.local = session ?? stored;
  return turn;

  /** A service that keeps its data opens a new epoch at each start, and only it knows whether a cursor still holds. */
  async function earlierEpochs(): Promise<Lineage["earlierEpochs"]> {
    if (!cursor?.epoch || cursor.epoch === window.epoch || !window.agentHasAssociation) return undefined;
    const { cursorReset, epoch } = await client.getContext(agentId, { ...cursor, limit: 1, signal });
    return cursorReset || epoch !== window.epoch ? undefined : new Map([[cursor.epoch, cursor.since]]);
  }
}

/** Qhorus calls any sender with a plain id a person. */
function withTrueActor(message: WindowMessage, agentIds: string[]): WindowMessage {
  const isAgent = message.actorType !== undefined && agentIds.some((id) => namesAgent(message.senderId, id));
  return isAgent ? { ...message, actorType: "AGENT" } : message;
}

/** The Java original does not promise that its messages and its counter are of one moment, so trust what it sent. */
function readThrough(window: ContextWindow, cursor: Cursor | undefined): number {
  if (window.epoch !== null) return window.currentWindowSeq;
  const highest = Math.max(window.lastWindowSeq, window.lastEvictionWindowSeq, cursor?.since ?? 0);
  return Math.min(highest, window.currentWindowSeq);
}
