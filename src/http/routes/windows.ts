import { Type } from "@sinclair/typebox";
import { brief } from "../../briefing/brief.ts";
import { isStale, START } from "../../protocol/cursor.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { AgentPath, Briefing, BriefingRequest, ContextWindow, WindowQuery } from "../../protocol/schemas.ts";
import { WindowReply } from "../../window/reply.ts";
import type { WaitingRoom } from "../../window/waiting-room.ts";
import { agentIdOf } from "../access/gate.ts";
import { parseJsonBody } from "../body/receive.ts";
import type { Metrics } from "../metrics.ts";
import { nextRound } from "../next-round.ts";
import type { ReplySender } from "../reply-sender.ts";
import { type App, answer, json, REFUSALS } from "./describe.ts";

export function windowRoutes(app: App, waitingRoom: WaitingRoom, send: ReplySender, metrics: Metrics): void {
  app.get(
    "/channel-context/:agentId",
    {
      config: { role: "reader" },
      schema: {
        operationId: "getContext",
        summary: "Read an agent's window",
        description: "An unknown agent gets an empty 200. Reading consumes nothing.",
        params: AgentPath,
        querystring: WindowQuery,
        response: { 200: json("The window", ContextWindow), ...REFUSALS },
      },
    },
    (request, reply) => {
      const agentId = agentIdOf(request);
      const { window } = request.caller;
      const { since = 0, epoch, limit = LIMITS.replyMessages.default, waitMs } = request.query;
      const query = { since, epoch: epoch || null, limit };
      // Not returned: Fastify would then watch the socket for the reply's end, which costs more than the read.
      nextRound()
        .then(() =>
          waitMs ? waitingRoom.read(window, agentId, query, waitMs, request.raw) : window.read(agentId, query),
        )
        .then((read) => {
          metrics.countRead(read, since, read.cursorReset, read.pieces.length > 0);
          send.window(reply, read);
        })
        .catch((error) => reply.send(error));
    },
  );

  app.post(
    "/channel-context/:agentId/briefing",
    {
      config: { role: "reader" },
      schema: {
        operationId: "briefing",
        summary: "Get the text for an agent's prompt",
        description: "Send the reply's since and epoch with the next request. Accept: text/plain gives the text alone.",
        params: AgentPath,
        body: BriefingRequest,
        response: {
          200: answer("The briefing", { "application/json": Briefing, "text/plain": Type.String() }),
          ...REFUSALS,
        },
      },
      preValidation: parseJsonBody,
    },
    async (request, reply) => {
      const agentId = agentIdOf(request);
      const { since = 0, epoch, prompt, maxChars, recap } = request.body;
      const cursor = { since, epoch: epoch || null };
      const read = await request.caller.window.read(agentId, { ...START, limit: LIMITS.replyMessages.max });
      const window = new WindowReply(read).parse();
      const briefing = brief(window, { agentId, cursor, prompt, maxChars, recap, now: Date.now() });
      metrics.countRead(
        read,
        since,
        isStale(cursor, read, read.currentWindowSeq),
        (window.messages.at(-1)?.windowSeq ?? 0) > since,
      );
      if (prefersText(request.headers.accept)) send.text(reply, "text/plain; charset=utf-8", briefing.text);
      else send.json(reply, briefing);
      return reply;
    },
  );
}

/** JSON wins a tie, as with the "application/json, text/plain" that some HTTP libraries send. */
function prefersText(accept = ""): boolean {
  const qualityOf = (type: RegExp) => {
    const range = accept.split(",").find((item) => type.test(item));
    return range === undefined ? 0 : Number(/;\s*q=([\d.]+)/i.exec(range)?.[1] ?? 1);
  };
  return qualityOf(/^\s*text\/(plain|\*)/i) > qualityOf(/^\s*application\/json/i);
}
