import type { FastifyRequest } from "fastify";
import { search } from "../briefing/search.ts";
import { teamLineOf } from "../briefing/text/team.ts";
import { parseChannelIds } from "../protocol/ids.ts";
import { LIMITS } from "../protocol/limits.ts";
import { invalidField, Refusal } from "../protocol/problem.ts";
import type { PostRequest, PostResult, SearchRequest, SearchResult } from "../protocol/types.ts";
import { findSender, oneChannel } from "../window/speaking/names.ts";
import { agentIdOf } from "./access/gate.ts";
import { hasRole } from "./access/policy.ts";
import type { Metrics } from "./metrics.ts";
import type { ReadQueue } from "./read-queue.ts";

/** Searches and posts as the agent in a request's path, for the routes and for MCP alike. */
export function speakingAgent(request: FastifyRequest, queue: ReadQueue, metrics: Metrics) {
  const agentId = agentIdOf(request);
  const { window } = request.caller;

  return {
    async search({ channelId, channelIds, senderId, ...wanted }: SearchRequest): Promise<SearchResult> {
      if (wanted.offset && !wanted.windowSeq)
        throw invalidField("offset", "is only for reading one message by its number");
      const meaning = await request.server.understand(wanted.query ?? "");
      return queue.run(request, async () => {
        const view = await window.view(agentId, { channelIds: parseChannelIds(channelIds) });
        const searched = typeof channelId === "string" ? oneChannel(view, channelId) : view;
        const sender = typeof senderId === "string" ? findSender(searched, senderId) : undefined;
        return search(searched, { ...wanted, senderId: sender, agentId, meaning, now: Date.now() });
      });
    },

    async teamLine(): Promise<string | undefined> {
      if (!hasRole(request.caller, "agent")) return undefined;
      const view = await window.view(agentId, { withMembers: true });
      return teamLineOf(view, agentId, LIMITS.briefingChars.default, Date.now());
    },

    async post(post: PostRequest): Promise<PostResult> {
      if (!hasRole(request.caller, "agent")) throw new Refusal("wrong_role", "posting needs a token of the role agent");
      const channelIds = parseChannelIds(post.channelIds);
      const { isDuplicate, ...result } = await window.post(agentId, { ...post, channelIds });
      metrics.countMessages(Number(!isDuplicate), Number(isDuplicate), 0);
      return result;
    },
  };
}
