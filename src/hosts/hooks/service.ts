// The client is not used here: loading it and fetch takes twice as long as starting Node.
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import type { Problem, Turn, TurnRequest } from "../../protocol/types.ts";
import type { SessionTurns } from "./conversation.ts";

interface ServiceAccess {
  url: string;
  token: string | undefined;
  agentId: string;
  signal: AbortSignal;
}

export function turnsOf(access: ServiceAccess, session: string, prompt: string | undefined): SessionTurns {
  return {
    async take(request) {
      // The default maxChars is within the 10,000 characters beyond which Claude Code gives the model only a preview.
      const body: TurnRequest = { ...request, session, prompt, recap: false, tools: true };
      const { turnId, text } = (await post(access, "turns", body)) as Turn;
      if (typeof text !== "string" || turnId === undefined) throw new Error("the service's reply is not a turn");
      return { turnId, text };
    },
    async confirm(turnId) {
      await post(access, `turns/${encodeURIComponent(turnId)}/confirm`);
    },
  };
}

async function post({ url, token, agentId, signal }: ServiceAccess, route: string, body?: object): Promise<object> {
  const target = new URL(`${url.replace(/\/+$/, "")}/channel-context/${encodeURIComponent(agentId)}/${route}`);
  const { request } = process.getBuiltinModule(target.protocol === "https:" ? "node:https" : "node:http");
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(body && { "content-type": "application/json" }),
  };
  // The global agent may be a proxy's.
  const outgoing = request(target, { method: "POST", headers, signal, agent: false }).end(JSON.stringify(body));
  const [reply] = (await once(outgoing, "response").catch((error) => {
    throw new Error(`cannot reach ${target.origin} (${signal.aborted ? "no answer in time" : error.code})`);
  })) as [IncomingMessage];
  const answer = ((await json(reply).catch(() => null)) ?? {}) as Partial<Problem>;
  if (reply.statusCode === 200 || reply.statusCode === 204) return answer;
  throw new Error(`${target.origin} answered ${reply.statusCode}${answer.detail ? `: ${answer.detail}` : ""}`);
}
