import { canonicalTarget, parseId, parseIds } from "../../protocol/ids.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/problem.ts";
import {
  AgentPath,
  AssociateRequest,
  Association,
  AssociationPage,
  DissociateQuery,
  PageQuery,
} from "../../protocol/schemas.ts";
import { agentIdOf } from "../access/gate.ts";
import { parseJsonBody, refuseBody } from "../body/receive.ts";
import { type App, json, noContent, problem, REFUSALS } from "./describe.ts";

const config = { role: "provisioner" } as const;

export function associationRoutes(app: App): void {
  app.post(
    "/associations",
    {
      config,
      schema: {
        operationId: "associate",
        summary: "Let an agent read channels",
        description:
          "Additive and idempotent. When the epoch in the reply changes, replay all associations and removals.",
        body: AssociateRequest,
        response: { 200: json("Everything that the agent may now read", Association), ...REFUSALS },
      },
      preValidation: parseJsonBody,
    },
    async (request) => {
      const agentId = parseId(request.body.agentId, "agentId");
      const channelIds = parseIds(request.body.channelIds, "channelIds");
      const tags = parseIds(request.body.tags ?? [], "tags", canonicalTarget);
      return request.caller.window.associate(agentId, channelIds, tags);
    },
  );

  app.get(
    "/associations",
    {
      config,
      schema: {
        operationId: "listAssociations",
        summary: "List agents and what they may read",
        querystring: PageQuery,
        response: { 200: json("One page", AssociationPage), ...REFUSALS },
      },
    },
    async (request) => {
      const query = { limit: LIMITS.pageItems.default, ...request.query };
      const { items, ...page } = await request.caller.window.listAssociations(query);
      return { associations: items, ...page };
    },
  );

  app.get(
    "/associations/:agentId",
    {
      config,
      schema: {
        operationId: "getAssociation",
        summary: "Show what an agent may read",
        params: AgentPath,
        response: { 200: json("The agent's grants", Association), 404: problem("It has no channels"), ...REFUSALS },
      },
    },
    async (request) => {
      const association = await request.caller.window.association(agentIdOf(request));
      if (!association) throw new Refusal("not_associated", "this agent has no channels", { field: "agentId" });
      return association;
    },
  );

  app.delete(
    "/associations/:agentId",
    {
      config,
      schema: {
        operationId: "dissociate",
        summary: "Take channels, and their tags, from an agent",
        params: AgentPath,
        querystring: DissociateQuery,
        response: { 204: noContent("Removed, or there was nothing to remove"), ...REFUSALS },
      },
      preValidation: refuseBody,
    },
    async (request, reply) => {
      const { channelId } = request.query;
      await request.caller.window.dissociate(agentIdOf(request), channelId && parseIds(channelId, "channelId"));
      return reply.code(204).send();
    },
  );
}
