import { parseChannelIds, parseId } from "../../protocol/ids.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { invalidField } from "../../protocol/problem.ts";
import { AgentPath, HistoryPage, HistoryQuery, Turn, TurnPath, TurnRequest } from "../../protocol/schemas.ts";
import { sessionKeyOf } from "../../turn/session.ts";
import type { HistoryFilter } from "../../window/sessions.ts";
import { readTime } from "../../window/time.ts";
import { agentIdOf } from "../access/gate.ts";
import { parseJsonBody } from "../body/receive.ts";
import type { Metrics } from "../metrics.ts";
import type { ReadQueue } from "../read-queue.ts";
import { type App, json, noContent, problem, REFUSALS } from "./describe.ts";

const NEXT_PAGE = /^page-(\d{1,15})$/;

export function turnRoutes(app: App, queue: ReadQueue, metrics: Metrics): void {
  app.post(
    "/channel-context/:agentId/turns",
    {
      config: { role: "reader" },
      schema: {
        operationId: "turn",
        summary: "Get the text for one turn of a session",
        description: "The session moves on only when the turn is confirmed.",
        params: AgentPath,
        body: TurnRequest,
        response: { 200: json("The turn", Turn), ...REFUSALS },
      },
      preValidation: parseJsonBody,
    },
    async (request) => {
      const { body, caller } = request;
      body.session = parseId(body.session, "session");
      body.channelIds = parseChannelIds(body.channelIds);
      const meaning = await app.understand(await caller.window.turns.subjectOf(agentIdOf(request), body));
      const turn = await queue.run(request, () => caller.window.turns.give(agentIdOf(request), body, meaning));
      metrics.countTurn(turn.turnId ? "given" : turn.text ? "unrecorded" : "empty");
      return turn;
    },
  );

  app.post(
    "/channel-context/:agentId/turns/:turnId/confirm",
    {
      config: { role: "reader" },
      schema: {
        operationId: "confirm",
        summary: "Say that the model got a turn's text",
        description: "Safe to repeat.",
        params: TurnPath,
        response: { 204: noContent("Confirmed"), 404: problem("The agent has no such turn"), ...REFUSALS },
      },
    },
    async (request, reply) => {
      if (await request.caller.window.turns.confirm(agentIdOf(request), request.params.turnId))
        metrics.countTurn("confirmed");
      return reply.code(204).send();
    },
  );

  app.get(
    "/channel-context/:agentId/turns",
    {
      schema: {
        operationId: "history",
        summary: "List what an agent was told",
        description: "Empty while CCW_HISTORY is off.",
        params: AgentPath,
        querystring: HistoryQuery,
        response: { 200: json("One page", HistoryPage), ...REFUSALS },
      },
    },
    async (request) => {
      const agentId = agentIdOf(request);
      const { session, before, limit = LIMITS.pageItems.default } = request.query;
      const sessionKey = session === undefined ? undefined : sessionKeyOf(agentId, parseId(session, "session"));
      const { turns, next } = await request.caller.window.turns.history(agentId, {
        sessionKey,
        limit,
        ...boundOf(before),
      });
      return {
        turns: turns.map(({ turnId, session, at, confirmed, text, shown, omitted }) => ({
          turnId,
          session,
          at,
          confirmed,
          text,
          shown,
          omitted,
        })),
        next: next === null ? null : `page-${next}`,
      };
    },
  );
}

function boundOf(before: string | undefined): Partial<HistoryFilter> {
  if (before === undefined) return {};
  const place = NEXT_PAGE.exec(before)?.[1];
  if (place) return { beforePlace: Number(place) };
  // A plus sign that nobody percent-encoded arrives as a space.
  const time = readTime(before.replace(/(?<=:\d\d(\.\d{1,9})?) (?=\d\d:?\d\d$)/, "+"), "before", () => {});
  if (time) return { beforeTime: Date.parse(time) };
  throw invalidField("before", "must be a time like 2026-12-25T10:00:00Z, or the `next` of an earlier page");
}
