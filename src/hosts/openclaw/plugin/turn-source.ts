import { HttpError } from "../../../client/errors.ts";
import type { Turn, TurnRequest } from "../../../protocol/types.ts";
import { confirmTurn } from "../../../turn/session.ts";
import { localTurn } from "./local-turn.ts";
import type { SessionState } from "./memory.ts";
import { type Plugin, reasonOf } from "./parts.ts";

/** From the service if it gives turns, else made here. Gives undefined where local mode has nothing for this turn. */
export async function nextTurn(
  { client, settings, memory }: Plugin,
  agentId: string,
  request: TurnRequest,
  state: SessionState,
  signal: AbortSignal,
): Promise<Turn | undefined> {
  if (!settings.local) {
    try {
      // This notices an upgrade without sending a prompt, and stores nothing.
      if (memory.lacksTurnRoute) await client.turn(agentId, { session: request.session, channelIds: [], signal });
      memory.lacksTurnRoute = false;
      return await client.turn(agentId, { ...request, signal });
    } catch (error) {
      if (!(error instanceof HttpError) || ![404, 405].includes(error.status)) throw error;
      memory.lacksTurnRoute = true;
    }
  }
  // The window route's loss marks cover all channels, and would tell a group about the others.
  if (request.channelIds) return undefined;
  // `after` may be the service's, and nothing says that a service without turns can search.
  return localTurn(client, agentId, { ...request, after: undefined, tools: false }, state, signal);
}

/** Never rejects. What fails is tried again before the session's next turn. */
export async function confirmAnswered(
  { client, logger }: Plugin,
  agentId: string,
  state: SessionState,
  timeoutMs: number,
): Promise<void> {
  const turnId = state.answeredTurnId;
  if (turnId === undefined) return;
  try {
    const local = state.local && confirmTurn(state.local, turnId);
    if (local) state.local = local;
    else await client.confirm(agentId, turnId, { timeoutMs });
  } catch (error) {
    const isForgotten = error instanceof HttpError && error.status === 404;
    if (!isForgotten)
      return logger.warn(`could not confirm a turn of ${agentId}, so it may repeat: ${reasonOf(error)}`);
  }
  if (state.answeredTurnId === turnId) state.answeredTurnId = undefined;
}
