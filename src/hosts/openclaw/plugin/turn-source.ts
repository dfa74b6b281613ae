import { HttpError } from "../../../client/errors.ts";
import { isOverlong } from "../../../protocol/ids.ts";
import type { TurnRequest } from "../../../protocol/types.ts";
import { digest } from "../../../turn/digest.ts";
import { confirmTurn } from "../../../turn/session.ts";
import type { SessionTurns } from "../../delivery/delivery.ts";
import type { Access, Place } from "./access.ts";
import { deadline } from "./connection.ts";
import { localTurn } from "./local-turn.ts";
import { stateOf } from "./memory.ts";
import type { Plugin } from "./plugin.ts";
import { hasReadTool } from "./tools.ts";

/** A late confirmation gets this share of a turn's time, and the briefing keeps the rest. */
const CONFIRMING_SHARE = 1 / 3;

type Wishes = Pick<TurnRequest, "prompt" | "maxChars" | "recap" | "quiet">;

/** A session's turns: from the service if it gives them, else made here. All calls together get `timeoutMs`. */
export function turnsOf(plugin: Plugin, place: Place, access: Access, wishes?: Wishes): SessionTurns {
  const { client, settings } = plugin;
  const { agentId, channelIds, isSubagent } = access;
  const state = stateOf(plugin.memory, place);
  const session = sessionName(place.sessionKey);
  const signal = deadline(client, settings.timeoutMs);
  const confirming = wishes ? deadline(client, Math.ceil(settings.timeoutMs * CONFIRMING_SHARE)) : signal;

  async function take({ after, fresh, quiet }: Pick<TurnRequest, "after" | "fresh" | "quiet">) {
    const request = { session, fresh, quiet, channelIds, subagent: isSubagent, ...wishes };
    if (settings.local || !(await givesTurns(plugin, agentId, session, signal))) {
      // The window route's loss marks cover all channels, and would tell a group about the others.
      return channelIds ? { turnId: null, text: "" } : localTurn(plugin, agentId, request, state, signal);
    }
    // The service knows nothing of the turns that were made here.
    const since = state.local ? { fresh: true } : { after };
    const tools = hasReadTool(plugin, place, isSubagent);
    const turn = await client.turn(agentId, { ...request, ...since, tools, signal });
    state.local = undefined;
    return turn;
  }

  return {
    take,
    async confirm(turnId) {
      if (state.local) state.local = confirmTurn(state.local, turnId) ?? state.local;
      else await client.confirm(agentId, turnId, { signal: confirming });
    },
  };
}

/** The Java original gives none, and has not promised to keep a prompt out of its log. So this asks without one. */
async function givesTurns({ client, memory }: Plugin, agentId: string, session: string, signal: AbortSignal) {
  try {
    if (!memory.hasTurnRoute) await client.turn(agentId, { session, channelIds: [], signal });
    memory.hasTurnRoute = true;
  } catch (error) {
    if (!(error instanceof HttpError && [404, 405].includes(error.status))) throw error;
  }
  return memory.hasTurnRoute;
}

function sessionName(sessionKey = ""): string {
  return isOverlong(sessionKey) ? `${sessionKey.slice(0, 200)}~${digest(sessionKey)}` : sessionKey.trim() || "default";
}
