// The client is not used here: loading it and fetch takes twice as long as starting Node.
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { CAN_POST } from "../../../protocol/speaking.ts";
import type {
  Association,
  ContextWindow,
  Problem,
  Turn,
  TurnRequest,
  Wake,
  WakeRequest,
} from "../../../protocol/types.ts";
import { givenToken } from "../../../terminal/environment.ts";
import { reviveService } from "../../background/launch.ts";
import type { Link } from "../folder/link.ts";

const RETRY_MS = 100;

export type Service = ReturnType<typeof serviceOf>;

/** The service, as the link's agent, until `signal` aborts. A refusal is an error with its `status`. */
export function serviceOf({ url, agentId }: Link, signal: AbortSignal) {
  const own = `channel-context/${encodeURIComponent(agentId)}`;
  const call = <Reply>(method: string, route: string, body?: object) =>
    exchange(url, method, route, body, signal) as Promise<Reply>;
  return {
    async turn(request: TurnRequest): Promise<Turn> {
      const turn = await call<Turn>("POST", `${own}/turns`, request);
      if (typeof turn.text !== "string" || turn.turnId === undefined)
        throw new Error("the service's reply is not a turn");
      return turn;
    },
    confirm: (turnId: string) => call<void>("POST", `${own}/turns/${encodeURIComponent(turnId)}/confirm`),
    wake: (request: WakeRequest) => call<Partial<Wake>>("POST", `${own}/wake`, request),
    window: () => call<ContextWindow>("GET", `${own}?limit=1`),
    join: (channel: string) =>
      call<Association>("POST", "associations", { agentId, channelIds: [channel], tags: [CAN_POST] }),
  };
}

async function exchange(url: string, method: string, route: string, body: object | undefined, signal: AbortSignal) {
  const target = new URL(`${url.replace(/(?<!\/)\/+$/, "")}/${route}`);
  const { request } = process.getBuiltinModule(target.protocol === "https:" ? "node:https" : "node:http");
  const token = givenToken();
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(body && { "content-type": "application/json" }),
  };
  const send = async (): Promise<IncomingMessage> => {
    try {
      // The global agent may be a proxy's.
      const outgoing = request(target, { method, headers, signal, agent: false }).end(JSON.stringify(body));
      return (await once(outgoing, "response"))[0];
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "ECONNREFUSED" && reviveService(url)) return sleep(RETRY_MS).then(send);
      throw new Error(`cannot reach ${target.origin} (${signal.aborted ? "no answer in time" : code})`);
    }
  };
  const reply = await send();
  const { statusCode: status } = reply;
  const answer = ((await json(reply).catch(() => null)) ?? {}) as Partial<Problem>;
  if (status === 200 || status === 204) return answer;
  const detail = answer.detail ? `: ${answer.detail}` : "";
  throw Object.assign(new Error(`${target.origin} answered ${status}${detail}`), { status });
}
