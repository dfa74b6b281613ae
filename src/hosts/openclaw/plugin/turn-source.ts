import { isMissingRoute } from "../../../client/errors.ts";
import type { Turn, TurnRequest } from "../../../protocol/types.ts";
import { confirmTurn } from "../../../turn/session.ts";
import { localTurn } from "./local-turn.ts";
import type { SessionState } from "./memory.ts";
import { type Plugin, reasonOf } from "./plugin.ts";

/** From the service if it gives turns, else made here. Gives undefined where local mode has nothing for this turn. */
export async function nextTurn(
  plugin: Plugin,
  agentId: string,
  request: TurnRequest,
  state: SessionState,
  signal: AbortSignal,
): Promise<Turn | undefined> {
  // Behind one address, replicas of two releases can take it in turns, so each source is told of a reset.
  const { resets, resetsTold } = state;
  if (!plugin.settings.local) {
    const fresh = resets > resetsTold.service;
    const turn = await serviceTurn(plugin, agentId, { ...request, after: state.lastTurnId, fresh }, signal);
    if (turn) {
      // A store that could not record the turn may not have recorded the reset either.
      if (turn.turnId || !turn.text) resetsTold.service = resets;
      state.lastTurnId = turn.turnId ?? state.lastTurnId;
      return turn;
    }
  }
  // The window route's loss marks cover all channels, and would tell a group about the others.
  if (request.channelIds) return undefined;
  // Nothing says that a service without turns can search.
  const local = { ...request, fresh: resets > resetsTold.local, tools: false };
  const turn = await localTurn(plugin.client, agentId, local, state, signal);
  resetsTold.local = resets;
  return turn;
}

/** Gives undefined if the service has no route for turns. */
async function serviceTurn(
  { client, memory }: Plugin,
  agentId: string,
  request: TurnRequest,
  signal: AbortSignal,
): Promise<Turn | undefined> {
  try {
    // Only a service that gives turns has promised not to log a prompt. This asks without one, and stores nothing.
    if (!memory.hasTurnRoute) await client.turn(agentId, { session: request.session, channelIds: [], signal });
    memory.hasTurnRoute = true;
    return await client.turn(agentId, { ...request, signal });
  } catch (error) {
    if (!isMissingRoute(error)) throw error;
    memory.hasTurnRoute = false;
    return undefined;
  }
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
    // A service that has forgotten the turn, or was rolled back to a release without turns, will never take it.
    if (!isMissingRoute(error)) {
      return logger.warn(`could not confirm a turn of ${agentId}, so it may repeat: ${reasonOf(error)}`);
    }
  }
  if (state.answeredTurnId === turnId) state.answeredTurnId = undefined;
}
