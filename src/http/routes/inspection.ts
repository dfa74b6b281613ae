import { parseId, parseOptionalId } from "../../protocol/ids.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/problem.ts";
import {
  AgentPath,
  AssociationPage,
  ChannelPath,
  Inspection,
  InspectionRequest,
  PageQuery,
  ProblemList,
  ProblemQuery,
} from "../../protocol/schemas.ts";
import { checkChannels } from "../../window/inspection/channel-problems.ts";
import { inspect } from "../../window/inspection/inspect.ts";
import { agentIdOf } from "../access/gate.ts";
import { parseJsonBody } from "../body/receive.ts";
import type { ReadQueue } from "../read-queue.ts";
import { type App, json, REFUSALS } from "./describe.ts";

/** What the inspector and `ccw doctor` ask in order to tell why an agent did not know something. All of it only reads. */
export function inspectionRoutes(app: App, queue: ReadQueue): void {
  app.post(
    "/channel-context/:agentId/inspection",
    {
      config: { role: "reader" },
      schema: {
        operationId: "inspect",
        summary: "Explain a past or previewed text, message by message",
        description:
          "It moves no session. Only an admin learns of turns, tags, and messages that the agent may not see.",
        params: AgentPath,
        body: InspectionRequest,
        response: { 200: json("The text, and what became of each message", Inspection), ...REFUSALS },
      },
      preValidation: parseJsonBody,
    },
    async (request) => {
      const { caller, body } = request;
      const isAdmin = caller.role === "admin";
      const session = parseOptionalId(body.session, "session");
      if (session && !isAdmin) throw new Refusal("wrong_role", "session needs the role admin", { field: "session" });
      const meaning = await app.understand(body.prompt ?? "");
      const question = { ...body, session, agentId: agentIdOf(request), isAdmin, meaning };
      return queue.run(request, () => inspect(caller.window.rounds, question));
    },
  );

  app.get(
    "/channel-problems",
    {
      config: { role: "provisioner" },
      schema: {
        operationId: "listProblems",
        summary: "List the channels whose messages reach nobody, or on which nothing arrives",
        querystring: ProblemQuery,
        response: { 200: json("The worst first", ProblemList), ...REFUSALS },
      },
    },
    async (request) => {
      const { window, role } = request.caller;
      const { agentId, channelId, offset = 0, limit = LIMITS.pageItems.default } = request.query;
      const { reports, checked } = await checkChannels(window.rounds, {
        agentId: parseOptionalId(agentId, "agentId"),
        channelId: parseOptionalId(channelId, "channelId"),
        isAdmin: role === "admin",
      });
      return { channels: reports.slice(offset, offset + limit), total: reports.length, checked };
    },
  );

  app.get(
    "/channels/:channelId/readers",
    {
      config: { role: "provisioner" },
      schema: {
        operationId: "listReaders",
        summary: "List the agents that read a channel",
        params: ChannelPath,
        querystring: PageQuery,
        response: { 200: json("One page", AssociationPage), ...REFUSALS },
      },
    },
    async (request) => {
      const channelId = parseId(request.params.channelId, "channelId");
      const query = { limit: LIMITS.pageItems.default, ...request.query, channelId };
      const { items, ...page } = await request.caller.window.listAssociations(query);
      return { associations: items, ...page };
    },
  );
}
