import { Type } from "@sinclair/typebox";
import { LIMITS } from "../../protocol/limits.ts";
import { AgentPath, Briefing, BriefingRequest, ContextWindow, WindowQuery } from "../../protocol/schemas.ts";
import { briefFromCursor } from "../../turn/from-cursor.ts";
import type { WindowRead } from "../../window/reads.ts";
import { TOPIC } from "../../window/topics.ts";
import { agentIdOf } from "../access/gate.ts";
import { parseJsonBody } from "../body/receive.ts";
import type { Metrics } from "../metrics.ts";
import type { ReadQueue } from "../read-queue.ts";
import type { WaitingRoom } from "../waiting/waiting-room.ts";
import { windowBody } from "../window-body.ts";
import { type App, answer, json, REFUSALS } from "./describe.ts";

export function windowRoutes(app: App, queue: ReadQueue, waiting: WaitingRoom, metrics: Metrics): void {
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
    async (request, reply) => {
      const agentId = agentIdOf(request);
      const { since = 0, epoch, limit = LIMITS.replyMessages.default, waitMs } = request.query;
      const hasLoss = (read: WindowRead) => Math.max(read.lastEvictionWindowSeq, read.lastExpiredWindowSeq) > since;
      const readOnce = () => request.caller.window.read(agentId, { since, epoch: epoch || null, limit });
      const attempt = async () => {
        const read = await readOnce();
        return {
          answer: read,
          hasNews: read.messages.length > 0 || read.cursorReset || hasLoss(read),
          isAssociated: read.agentHasAssociation,
          topics: [TOPIC.grantsOf(agentId), ...read.channelIds.map(TOPIC.anyMessageOn)],
        };
      };
      const read = await (waitMs
        ? waiting.wait(request, `read ${agentId}`, waitMs, attempt)
        : queue.run(request, readOnce));
      metrics.countRead({
        unassociated: !read.agentHasAssociation,
        reset: read.cursorReset,
        loss: hasLoss(read),
        messages: read.messages.length > 0,
      });
      const { body, bytes } = windowBody(read);
      reply.header("content-type", "application/json; charset=utf-8").header("content-length", bytes);
      return body;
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
      const meaning = await app.understand(request.body.prompt ?? "");
      const { text, next, shown, omitted } = await queue.run(request, async () => {
        const view = await request.caller.window.view(agentId);
        const briefing = briefFromCursor(agentId, request.body, view, Date.now(), meaning);
        const messages = (view.messages.at(-1)?.windowSeq ?? 0) > (request.body.since ?? 0);
        metrics.countRead({
          unassociated: briefing.text === "",
          reset: briefing.reset,
          loss: briefing.hasLoss,
          messages,
        });
        return briefing;
      });
      if (!prefersText(request.headers.accept)) return { text, ...next, shown, omitted: omitted.length };
      reply.type("text/plain; charset=utf-8");
      return text;
    },
  );
}

/** JSON wins a tie, as in the "text/plain, application/json" of some HTTP libraries. Negotiation libraries take the first. */
function prefersText(accept = ""): boolean {
  const qualityOf = (type: RegExp) => {
    const range = accept.split(",").find((item) => type.test(item));
    return range === undefined ? 0 : Number(/;\s*q=([\d.]+)/i.exec(range)?.[1] ?? 1);
  };
  return qualityOf(/^\s*text\/(plain|\*)/i) > qualityOf(/^\s*application\/json/i);
}
