import { Type } from "@sinclair/typebox";
import { parseId } from "../../protocol/ids.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { ChannelPage, ChannelPath, PageQuery } from "../../protocol/schemas.ts";
import { refuseBody } from "../body/receive.ts";
import { type App, json, noContent, REFUSALS } from "./describe.ts";

const config = { role: "provisioner" } as const;

export function channelRoutes(app: App): void {
  app.get(
    "/channels",
    {
      config,
      schema: {
        operationId: "listChannels",
        summary: "List the channels that have messages or agents",
        querystring: PageQuery,
        response: { 200: json("One page", ChannelPage), ...REFUSALS },
      },
    },
    async (request) => {
      const query = { limit: LIMITS.pageItems.default, ...request.query };
      const { items, ...page } = await request.caller.window.listChannels(query);
      return { channels: items, ...page };
    },
  );

  app.delete(
    "/channels/:channelId",
    {
      config,
      schema: {
        operationId: "deleteChannel",
        summary: "Erase a channel's messages and take it from every agent",
        description: "For a closed case. To end one worker's access, remove its association.",
        params: ChannelPath,
        // A caller who adds ?agentId= to narrow the deletion must not erase the channel for everyone.
        querystring: Type.Object({}, { additionalProperties: false }),
        response: { 204: noContent("Erased, or there was nothing to erase"), ...REFUSALS },
      },
      preValidation: refuseBody,
    },
    async (request, reply) => {
      await request.caller.window.deleteChannel(parseId(request.params.channelId, "channelId"));
      return reply.code(204).send();
    },
  );
}
